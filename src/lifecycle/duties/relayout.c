/* The protocol of a relayout: claim a dataset, and replace a group of its stale segments. */
#include "common/log.h"
#include "lifecycle/building/relayout_plan.h"
#include "lifecycle/building/rewrite.h"

static bool build_group(GbBuildJob *job, GbRelayoutGroup group, const GbSealedRows *sealed,
                        GbError *error)
{
    if (!job_prepare(job, error))
        return false;

    group.row_count = sealed->loaded.rows.count;
    GbParts parts =
        relayout_arrange(job->context->arena, &job->layout, group, sealed->loaded.rows.items);
    for (size_t i = 0; i < parts.count; i++) {
        if (!job_build(job, parts.items[i], error))
            return false;
    }
    return true;
}

static bool rebuild(GbBuildJob *job, const GbLaidSegments *stale, GbIdList *source_ids,
                    GbError *error)
{
    const GbDutyContext *context = job->context;
    GbMergePolicy policy;
    if (!catalog_merge_policy(context->catalog, context->arena, job->claim.dataset_id, &policy,
                              error))
        return false;

    GbRelayoutGroup group = relayout_group(&policy, stale->items, stale->count);
    for (size_t i = 0; i < group.count; i++)
        ARRAY_PUSH(context->arena, source_ids, stale->items[i].id);

    GbSourceSegments sources = {0};
    GbSealedRows sealed;
    bool built = rewrite_read(context, source_ids, &sources, &sealed, error) &&
                 build_group(job, group, &sealed, error);
    loaded_rows_release(&sealed.loaded);
    return built;
}

static bool replace(GbBuildJob *job, const GbLaidSegments *stale, GbError *error)
{
    GbCatalog *catalog = job->context->catalog;
    GbIdList source_ids = {0};
    if (!job_reach(job, "claimed", error) || !rebuild(job, stale, &source_ids, error) ||
        !catalog_begin(catalog, error))
        return false;

    bool swapped = catalog_publish_relayout(catalog, job->context->arena, job->claim.dataset_id,
                                            &source_ids, &job->segment_ids, error);
    if (!job_commit(job, swapped, error))
        return false;

    log_info("laid out %zu segments of %s.%s as %zu", source_ids.count, job->claim.tenant,
             job->claim.dataset, job->segment_ids.count);
    return true;
}

bool relayout_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    GbCatalog *catalog = context->catalog;
    GbBuildJob job = {.context = context, .name = "relayout"};
    GbLaidSegments stale = {0};
    if (!catalog_begin(catalog, error))
        return false;

    bool asked = catalog_claim_relayout(catalog, context->arena, &job.claim, &stale, error);
    if (!catalog_finish(catalog, asked, error))
        return false;

    *has_more = stale.count > 0;
    return stale.count == 0 || job_finish(&job, replace(&job, &stale, error), error);
}
