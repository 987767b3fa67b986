/* The protocol of a seal: claim batches, build segments of them, publish those in their place. */
#include "common/clock.h"
#include "common/log.h"
#include "lifecycle/building/hot_rows.h"
#include "lifecycle/building/job.h"
#include "lifecycle/building/order.h"
#include "lifecycle/duties/damage.h"

static bool publish(const GbBuildJob *job, const GbIdList *batch_ids, GbError *error)
{
    GbCatalog *catalog = job->context->catalog;
    if (!catalog_begin(catalog, error))
        return false;

    bool swapped = catalog_publish_seal(catalog, job->context->arena, job->claim.dataset_id,
                                        &job->segment_ids, batch_ids, error);
    return job_commit(job, swapped, error);
}

static bool read_whole_batches(const GbBuildJob *job, GbHotRows *hot, GbError *error)
{
    const GbDutyContext *context = job->context;
    if (hot_rows_read(context->catalog, context->arena, &job->claim, hot, error))
        return true;

    loaded_rows_release(&hot->loaded);
    return error->kind == GB_ERROR_CORRUPT &&
           damage_set_aside(context, job->claim.dataset_id, error) &&
           hot_rows_read(context->catalog, context->arena, &job->claim, hot, error);
}

static bool seal_claimed(GbBuildJob *job, GbHotRows *hot, GbError *error)
{
    if (!job_reach(job, "claimed", error) || !read_whole_batches(job, hot, error) ||
        !job_prepare(job, error))
        return false;

    /* There may be none: another keeper can empty the hot tail before the claim. */
    GbParts parts = order_into_segments(job->context->arena, &job->layout.keys,
                                        hot->loaded.rows.items, hot->loaded.rows.count);
    for (size_t i = 0; i < parts.count; i++) {
        if (!job_build(job, parts.items[i], error))
            return false;
    }
    return publish(job, &hot->batch_ids, error);
}

bool seal_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    GbBuildJob job = {.context = context, .name = "seal"};
    if (!catalog_claim_seal(context->catalog, context->arena, &job.claim, error))
        return false;
    if (job.claim.dataset_id == 0)
        return true;

    int64_t started_at = clock_monotonic();
    GbHotRows hot = {0};
    bool sealed = seal_claimed(&job, &hot, error);
    if (sealed) {
        log_info("sealed %zu events of %s.%s in %.2f s", hot.loaded.rows.count, job.claim.tenant,
                 job.claim.dataset, (double)(clock_monotonic() - started_at) / GB_SECOND);
    }

    loaded_rows_release(&hot.loaded);
    *has_more = true;
    return job_finish(&job, sealed, error);
}
