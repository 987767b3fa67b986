/* The protocol of a chore: claim a dataset, then repair one segment or publish a rewrite of it. */
#include <inttypes.h>

#include "catalog/mending.h"
#include "common/log.h"
#include "lifecycle/building/repair.h"
#include "lifecycle/building/rewrite.h"

static bool replace(GbBuildJob *job, const GbChore *chore, GbError *error)
{
    GbCatalog *catalog = job->context->catalog;
    GbArena *arena = job->context->arena;
    GbRewrite rewrite = {
        .has_filter = true,
        .expired_before = chore->expired_before,
        .needs_loss = strcmp(chore->reason, "purge") == 0,
    };
    ARRAY_PUSH(arena, &rewrite.source_ids, chore->segment_id);
    if (!catalog_ids_to_purge(catalog, arena, chore, &rewrite.purged_ids, error) ||
        !rewrite_segments(job, &rewrite, error) || !catalog_begin(catalog, error))
        return false;

    bool swapped = catalog_publish_chore(catalog, arena, job->claim.dataset_id, chore,
                                         &job->segment_ids, rewrite.left_out, error);
    return job_commit(job, swapped, error);
}

static bool do_chore(GbBuildJob *job, const GbChore *chore, GbError *error)
{
    bool needs_rewrite = strcmp(chore->reason, "repair") != 0;
    return job_reach(job, "claimed", error) &&
           (needs_rewrite || repair_synopses(job, chore->segment_id, &needs_rewrite, error)) &&
           (!needs_rewrite || replace(job, chore, error));
}

bool mend_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    GbCatalog *catalog = context->catalog;
    GbBuildJob job = {.context = context, .name = "mend"};
    GbChore chore;
    if (!catalog_begin(catalog, error) ||
        !catalog_finish(catalog,
                        catalog_claim_chore(catalog, context->arena, &job.claim, &chore, error),
                        error))
        return false;

    *has_more = job.claim.dataset_id != 0;
    if (chore.segment_id == 0)
        return true;

    bool done = do_chore(&job, &chore, error);
    if (done) {
        log_info("mended segment %" PRId64 " of %s.%s: %s", chore.segment_id, job.claim.tenant,
                 job.claim.dataset, chore.reason);
    }
    return job_finish(&job, done, error);
}
