#include "catalog/actions.h"

bool catalog_query_laid(GbCatalog *catalog, GbArena *arena, const char *sql, int64_t dataset_id,
                        GbLaidSegments *segments, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, sql, PARAMS(param_bigint(dataset_id)), &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++) {
        GbLaidSegment segment = {
            .id = result_integer(&result, row, 0),
            .row_count = (uint64_t)result_integer(&result, row, 1),
            .memory_bytes = (uint64_t)result_integer(&result, row, 2),
            .min_time = result_time(&result, row, 3),
            .max_time = result_time(&result, row, 4),
            .is_partitioned = result_integer(&result, row, 5),
            .is_resized = result_integer(&result, row, 6),
        };
        ARRAY_PUSH(arena, segments, segment);
    }
    return true;
}

bool catalog_claim_relayout(GbCatalog *catalog, GbArena *arena, GbSealClaim *claim,
                            GbLaidSegments *segments, GbError *error)
{
    if (!catalog_query_claim(catalog, arena, "SELECT * FROM gobble.claim_relayout()", claim, error))
        return false;
    if (claim->dataset_id == 0)
        return true;
    if (!catalog_query_laid(catalog, arena, "SELECT * FROM gobble.segments_to_relayout($1)",
                            claim->dataset_id, segments, error))
        return false;

    GbParams params = PARAMS(param_bigint(claim->dataset_id), param_integer(claim->policy_version));
    return segments->count > 0 ||
           catalog_execute(catalog, "SELECT gobble.rest_relayout($1, $2)", params, error);
}

bool catalog_publish_relayout(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                              const GbIdList *source_ids, const GbIdList *new_ids, GbError *error)
{
    GbParam sources = param_bigints(arena, source_ids->items, source_ids->count);
    GbParam built = param_bigints(arena, new_ids->items, new_ids->count);
    return catalog_execute(catalog, "SELECT gobble.publish_relayout($1, $2, $3)",
                           PARAMS(param_bigint(dataset_id), sources, built), error);
}

bool catalog_apply(GbCatalog *catalog, GbArena *arena, const GbIdList *ids, bool old_segments,
                   GbError *error)
{
    return catalog_execute(
        catalog, "SELECT gobble.apply(id, $2) FROM unnest($1::bigint[]) AS id",
        PARAMS(param_bigints(arena, ids->items, ids->count), param_boolean(old_segments)), error);
}

bool catalog_rollback(GbCatalog *catalog, GbArena *arena, const GbIdList *ids, GbError *error)
{
    return catalog_execute(catalog,
                           "SELECT gobble.rollback(id) FROM (SELECT id FROM unnest($1::bigint[]) "
                           "AS id LEFT JOIN gobble.action USING (id) "
                           "ORDER BY policy_version DESC) AS latest_first",
                           PARAMS(param_bigints(arena, ids->items, ids->count)), error);
}

bool catalog_action_progress(GbCatalog *catalog, GbArena *arena, int64_t id,
                             GbActionProgress *progress, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.action_progress($1)",
                       PARAMS(param_bigint(id)), &result, error))
        return false;
    if (result.row_count == 0)
        return error_set(error, GB_ERROR_NOT_FOUND, "the dataset has been dropped");

    *progress = (GbActionProgress){
        .dataset = result_string(&result, 0, 0),
        .state = result_string(&result, 0, 1),
        .share = result_double(&result, 0, 2),
        .failure = result_string(&result, 0, 3),
        .keeper_is_running = result_integer(&result, 0, 4),
    };
    return true;
}

bool catalog_request_advice(GbCatalog *catalog, const char *dataset, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.request_advice($1)",
                           PARAMS(param_string(dataset)), error);
}

bool catalog_advice_progress(GbCatalog *catalog, GbArena *arena, const char *dataset,
                             GbAdviceProgress *progress, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.advice_progress($1)",
                       PARAMS(param_string(dataset)), &result, error))
        return false;

    *progress = (GbAdviceProgress){
        .is_pending = result_integer(&result, 0, 0),
        .verdict = result_string(&result, 0, 1),
        .failure = result_string(&result, 0, 2),
        .keeper_is_running = result_integer(&result, 0, 3),
    };
    return true;
}

bool catalog_recommendations(GbCatalog *catalog, GbArena *arena, const char *dataset,
                             GbResult *result, GbError *error)
{
    return catalog_query(catalog, arena,
                         "SELECT r.id::text, kind, summary, change::text, evidence::text, "
                         "expected::text FROM gobble.recommendations r "
                         "WHERE dataset = $1 ORDER BY r.id",
                         PARAMS(param_string(dataset)), result, error);
}
