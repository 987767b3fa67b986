#include "catalog/mending.h"

bool catalog_claim_chore(GbCatalog *catalog, GbArena *arena, GbSealClaim *claim, GbChore *chore,
                         GbError *error)
{
    *chore = (GbChore){0};
    if (!catalog_query_claim(catalog, arena, "SELECT * FROM gobble.claim_mending()", claim, error))
        return false;
    if (claim->dataset_id == 0)
        return true;

    GbParams dataset = PARAMS(param_bigint(claim->dataset_id));
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.next_chore($1)", dataset, &result,
                       error))
        return false;
    if (result.row_count == 0)
        return catalog_execute(catalog, "SELECT gobble.rest_mending($1)", dataset, error);

    *chore = (GbChore){
        .segment_id = result_integer(&result, 0, 0),
        .reason = result_string(&result, 0, 1),
        .purge_through = result_integer(&result, 0, 2),
        .expired_before = result_time(&result, 0, 3),
    };
    return true;
}

bool catalog_ids_to_purge(GbCatalog *catalog, GbArena *arena, const GbChore *chore, GbRuns *ids,
                          GbError *error)
{
    return catalog_query_runs(
        catalog, arena, "SELECT * FROM gobble.ids_to_purge($1, $2)",
        PARAMS(param_bigint(chore->segment_id), param_bigint(chore->purge_through)), ids, error);
}

bool catalog_publish_chore(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                           const GbChore *chore, const GbIdList *new_ids, uint64_t left_out,
                           GbError *error)
{
    GbParams params = PARAMS(param_bigint(dataset_id), param_bigint(chore->segment_id),
                             param_bigints(arena, new_ids->items, new_ids->count),
                             param_bigint((int64_t)left_out), param_string(chore->reason),
                             param_bigint(chore->purge_through), param_time(chore->expired_before));
    return catalog_execute(catalog, "SELECT gobble.publish_mending($1, $2, $3, $4, $5, $6, $7)",
                           params, error);
}

bool catalog_synopsis_recipe(GbCatalog *catalog, GbArena *arena, int64_t segment_id,
                             GbSynopsisRecipe *recipe, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.synopsis_recipe($1)",
                       PARAMS(param_bigint(segment_id)), &result, error))
        return false;
    if (result.row_count == 0)
        return error_set(error, GB_ERROR_NOT_FOUND, "the segment is gone");

    *recipe = (GbSynopsisRecipe){
        .policy_version = (int32_t)result_integer(&result, 0, 0),
        .object.key = result_string(&result, 0, 1),
        .object.bytes = (uint64_t)result_integer(&result, 0, 2),
        .object.sha256 = result_sha256(&result, 0, 3),
        .is_pinned = result_integer(&result, 0, 4),
    };
    return true;
}

bool catalog_finish_repair(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                           int64_t segment_id, const GbSynopses *synopses, GbError *error)
{
    GbSummaryParams summaries = catalog_summary_params(arena, synopses);
    GbParams params = PARAMS(param_bigint(dataset_id), param_bigint(segment_id), summaries.paths,
                             summaries.contents);
    return catalog_execute(catalog, "SELECT gobble.finish_repair($1, $2, $3, $4)", params, error);
}

bool catalog_request_purge(GbCatalog *catalog, const char *dataset, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.request_purge($1)",
                           PARAMS(param_string(dataset)), error);
}

bool catalog_purge_progress(GbCatalog *catalog, GbArena *arena, const char *dataset,
                            GbPurgeProgress *progress, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.purge_progress($1)",
                       PARAMS(param_string(dataset)), &result, error))
        return false;

    *progress = (GbPurgeProgress){
        .is_rewriting = result_integer(&result, 0, 0),
        .segments = (uint64_t)result_integer(&result, 0, 1),
        .failure = result_string(&result, 0, 2),
        .tags = result_string(&result, 0, 3),
        .objects = (uint64_t)result_integer(&result, 0, 4),
        .inherited_objects = (uint64_t)result_integer(&result, 0, 5),
        .workers = (uint64_t)result_integer(&result, 0, 6),
        .keeper_is_running = result_integer(&result, 0, 7),
    };
    return true;
}
