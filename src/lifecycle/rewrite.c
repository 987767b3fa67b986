#include "lifecycle/rewrite.h"

#include "lifecycle/order.h"
#include "lifecycle/sealed_rows.h"

static bool read_sources(const GbDutyContext *context, const GbSourceSegments *sources,
                         GbLoadedRows *loaded, GbError *error)
{
    int64_t unreadable_id = 0;
    if (sealed_rows_read(context, sources, loaded, &unreadable_id, error))
        return true;

    GbError ignored;
    if (unreadable_id != 0)
        catalog_pass_over_segment(context->catalog, unreadable_id, error->message, &ignored);
    return false;
}

static GbPart filter_rows(GbRewrite *rewrite, const GbLoadedRows *loaded)
{
    GbPart part = {.rows = loaded->rows.items};
    for (size_t i = 0; i < loaded->rows.count; i++) {
        if (!rewrite->keeps || rewrite->keeps(rewrite->filter_context, part.rows[i].id))
            part.rows[part.count++] = part.rows[i];
    }

    rewrite->kept = part.count;
    rewrite->left_out = loaded->rows.count - part.count;
    return part;
}

/* The rows stay together, even if the policy now partitions otherwise, or merging could not end. */
static bool build_from(GbBuildJob *job, GbPart part, GbError *error)
{
    if (!job_prepare(job, error))
        return false;

    GbKeyPolicy clustering = {.cluster_by = job->keys.cluster_by, .max_partitions = 1};
    order_by_time(part.rows, part.count);
    arrange_rows(job->context->arena, &clustering, (GbParts){&part, 1, 1});
    return job_build(job, part, error);
}

bool rewrite_segments(GbBuildJob *job, GbRewrite *rewrite, GbError *error)
{
    const GbDutyContext *context = job->context;
    GbSourceSegments sources = {0};
    if (!catalog_source_segments(context->catalog, context->arena, &rewrite->source_ids, &sources,
                                 error))
        return false;
    if (sources.count == 0 || sources.count != rewrite->source_ids.count)
        return error_set(error, GB_ERROR_UNAVAILABLE, "a segment was replaced in the meantime");

    GbLoadedRows loaded = loaded_rows_create(context->arena);
    bool succeeded = read_sources(context, &sources, &loaded, error);
    if (succeeded) {
        GbPart part = filter_rows(rewrite, &loaded);
        part.partition = sources.items[0].partition;
        succeeded = part.count == 0 || build_from(job, part, error);
    }

    loaded_rows_release(&loaded);
    return succeeded;
}
