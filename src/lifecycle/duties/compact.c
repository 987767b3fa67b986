/* The protocol of a compaction: claim a dataset, merge some segments, publish one in their place.
 */
#include "common/clock.h"
#include "common/log.h"
#include "lifecycle/building/merge_plan.h"
#include "lifecycle/building/rewrite.h"

/* Keeps the claim only if it finds something to merge. */
static bool claim_and_plan(GbBuildJob *job, GbIdList *source_ids, GbError *error)
{
    GbCatalog *catalog = job->context->catalog;
    GbArena *arena = job->context->arena;
    if (!catalog_claim_compaction(catalog, arena, &job->claim, error))
        return false;
    if (job->claim.dataset_id == 0)
        return true;

    GbMergePolicy policy;
    GbSmallSegments segments = {0};
    if (!catalog_merge_policy(catalog, arena, job->claim.dataset_id, &policy, error) ||
        !catalog_small_segments(catalog, arena, job->claim.dataset_id, &segments, error))
        return false;

    *source_ids = merge_plan(arena, &policy, segments);
    return source_ids->count > 0 || catalog_rest_compaction(catalog, job->claim.dataset_id, error);
}

static bool merge(GbBuildJob *job, GbRewrite *rewrite, GbError *error)
{
    GbCatalog *catalog = job->context->catalog;
    if (!job_reach(job, "claimed", error) || !rewrite_segments(job, rewrite, error) ||
        !catalog_begin(catalog, error))
        return false;

    bool swapped = catalog_publish_compaction(catalog, job->context->arena, job->claim.dataset_id,
                                              &rewrite->source_ids, &job->segment_ids, error);
    return job_commit(job, swapped, error);
}

bool compact_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    GbBuildJob job = {.context = context, .name = "compact"};
    GbRewrite rewrite = {0};
    if (!catalog_begin(context->catalog, error) ||
        !catalog_finish(context->catalog, claim_and_plan(&job, &rewrite.source_ids, error), error))
        return false;

    *has_more = job.claim.dataset_id != 0;
    if (rewrite.source_ids.count == 0)
        return true;

    int64_t started_at = clock_monotonic();
    bool merged = merge(&job, &rewrite, error);
    if (merged) {
        log_info("merged %zu segments of %s.%s in %.2f s", rewrite.source_ids.count,
                 job.claim.tenant, job.claim.dataset,
                 (double)(clock_monotonic() - started_at) / GB_SECOND);
    }
    return job_finish(&job, merged, error);
}
