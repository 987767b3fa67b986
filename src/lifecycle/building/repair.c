#include "lifecycle/building/repair.h"

#include "catalog/mending.h"
#include "lifecycle/building/rewrite.h"
#include "lifecycle/objects.h"

typedef struct {
    int64_t segment_id;
    GbSynopsisRecipe recipe;
    GbSynopses synopses;
    GbBuffer object;
} Repair;

static bool rebuild(const GbBuildJob *job, Repair *repair, GbError *error)
{
    const GbDutyContext *context = job->context;
    GbLayout layout;
    if (!catalog_synopsis_recipe(context->catalog, context->arena, repair->segment_id,
                                 &repair->recipe, error) ||
        !catalog_layout(context->catalog, context->arena, job->claim.dataset_id,
                        repair->recipe.policy_version, GB_NO_CHANGES, &layout, error))
        return false;

    GbSourceSegments sources = {0};
    GbSealedRows sealed;
    bool read =
        rewrite_read(context, &(GbIdList){&repair->segment_id, 1, 1}, &sources, &sealed, error);
    if (read) {
        GbArena *scratch = arena_create();
        const GbPivot *pivot = sealed_rows_pivot(scratch, &sealed);
        repair->synopses = synopses_build(context->arena, pivot, &layout.synopses, &repair->object);
        arena_destroy(scratch);
    }
    loaded_rows_release(&sealed.loaded);
    return read;
}

static bool put_back(const GbBuildJob *job, const Repair *repair, GbError *error)
{
    const GbDutyContext *context = job->context;
    const GbObjectRecord *object = &repair->recipe.object;
    return store_put(context->store, object->key, buffer_bytes(&repair->object), context->io,
                     error) &&
           object_verify(context->store, object, context->io, error) &&
           job_reach(job, "repaired", error) &&
           catalog_finish_repair(context->catalog, context->arena, job->claim.dataset_id,
                                 repair->segment_id, &repair->synopses, error);
}

bool repair_synopses(GbBuildJob *job, int64_t segment_id, bool *needs_rewrite, GbError *error)
{
    Repair repair = {.segment_id = segment_id, .object.arena = job->context->arena};
    if (!rebuild(job, &repair, error))
        return false;

    GbSha256 sha256 = hash_sha256(buffer_bytes(&repair.object));
    *needs_rewrite = memcmp(&sha256, &repair.recipe.object.sha256, sizeof(sha256)) != 0;
    if (!*needs_rewrite)
        return put_back(job, &repair, error);
    if (!repair.recipe.is_pinned)
        return true;

    GbError ignored;
    error_fill(error, GB_ERROR_CONFLICT, "a tag pins %s, which this build would write otherwise",
               repair.recipe.object.key);
    catalog_pass_over_segment(job->context->catalog, segment_id, error->message, &ignored);
    return false;
}
