#include "lifecycle/building/rewrite.h"

#include "lifecycle/building/order.h"

bool rewrite_read(const GbDutyContext *context, const GbIdList *ids, GbSourceSegments *sources,
                  GbSealedRows *sealed, GbError *error)
{
    *sealed = (GbSealedRows){0};
    if (!catalog_source_segments(context->catalog, context->arena, ids, sources, error))
        return false;
    if (sources->count == 0 || sources->count != ids->count)
        return error_set(error, GB_ERROR_UNAVAILABLE, "a segment was replaced in the meantime");
    if (sealed_rows_read(context, sources, sealed, error))
        return true;

    GbError ignored;
    if (sealed->unreadable_id != 0)
        catalog_pass_over_segment(context->catalog, sealed->unreadable_id, error->message,
                                  &ignored);
    return false;
}

static bool keeps(const GbRewrite *rewrite, const GbEventRef *row)
{
    return !rewrite->has_filter ||
           (row->time >= rewrite->expired_before && !runs_contain(&rewrite->purged_ids, row->id));
}

static GbPart filter_rows(GbRewrite *rewrite, const GbLoadedRows *loaded)
{
    GbPart part = {.rows = loaded->rows.items};
    for (size_t i = 0; i < loaded->rows.count; i++) {
        if (keeps(rewrite, &part.rows[i]))
            part.rows[part.count++] = part.rows[i];
    }

    rewrite->left_out = loaded->rows.count - part.count;
    return part;
}

/* The rows stay together, even if the policy now partitions otherwise, or merging could not end. */
static bool build_from(GbBuildJob *job, GbPart part, GbError *error)
{
    if (!job_prepare(job, error))
        return false;

    GbKeyPolicy clustering = {.cluster_by = job->layout.keys.cluster_by, .max_partitions = 1};
    order_by_time(part.rows, part.count);
    arrange_rows(job->context->arena, &clustering, (GbParts){&part, 1, 1});
    return job_build(job, part, error);
}

bool rewrite_segments(GbBuildJob *job, GbRewrite *rewrite, GbError *error)
{
    GbSourceSegments sources = {0};
    GbSealedRows sealed;
    bool succeeded = rewrite_read(job->context, &rewrite->source_ids, &sources, &sealed, error);
    if (succeeded) {
        GbPart part = filter_rows(rewrite, &sealed.loaded);
        part.partition = sources.items[0].partition;
        bool is_needless = rewrite->needs_loss && rewrite->left_out == 0;
        succeeded = part.count == 0 || is_needless || build_from(job, part, error);
    }

    loaded_rows_release(&sealed.loaded);
    return succeeded;
}
