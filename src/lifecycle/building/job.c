#include "lifecycle/building/job.h"

#include <malloc.h>

#include "catalog/synopses.h"
#include "common/failpoint.h"

bool job_reach(const GbBuildJob *job, const char *step, GbError *error)
{
    return failpoint(arena_printf(job->context->arena, "%s-%s", job->name, step), error);
}

bool job_prepare(GbBuildJob *job, GbError *error)
{
    GbCatalog *catalog = job->context->catalog;
    GbArena *arena = job->context->arena;
    int64_t dataset_id = job->claim.dataset_id;

    return catalog_layout(catalog, arena, dataset_id, job->claim.policy_version, GB_NO_CHANGES,
                          &job->layout, error) &&
           schema_load(&job->schema, catalog, dataset_id, error);
}

bool job_build(GbBuildJob *job, GbPart rows, GbError *error)
{
    const GbDutyContext *context = job->context;
    GbBuildSetting setting = {
        .tenant = job->claim.tenant,
        .dataset = job->claim.dataset,
        .layout = &job->layout,
        .schema = &job->schema,
        .store = context->store,
        .io = context->io,
    };

    GbSegmentRecord segment = build_outline(&setting, context->arena, rows);
    if (!catalog_begin_segment(context->catalog, context->arena, &job->claim, &segment, error))
        return false;
    ARRAY_PUSH(context->arena, &job->segment_ids, segment.id);

    return job_reach(job, "building", error) &&
           build_segment(&setting, context->arena, rows, &segment, error) &&
           job_reach(job, "verified", error) &&
           catalog_describe_synopses(context->catalog, context->arena, segment.id,
                                     &segment.synopses, error) &&
           catalog_seal_segment(context->catalog, context->arena, &segment, error) &&
           job_reach(job, "sealed", error);
}

bool job_commit(const GbBuildJob *job, bool succeeded, GbError *error)
{
    bool may_commit = succeeded && job_reach(job, "publishing", error);
    return catalog_finish(job->context->catalog, may_commit, error) &&
           job_reach(job, "published", error);
}

bool job_finish(GbBuildJob *job, bool succeeded, GbError *error)
{
    if (!succeeded) {
        /* If this cannot be recorded either, the next claim finds the work abandoned. */
        GbError ignored;
        catalog_fail_claim(job->context->catalog, job->claim.dataset_id, error->message, &ignored);
        error_prefix(error, "%s.%s", job->claim.tenant, job->claim.dataset);
    }

    schema_clear(&job->schema);
    malloc_trim(0);
    return succeeded;
}
