#include "catalog/recovery.h"

bool catalog_own_epoch(GbCatalog *catalog, GbArena *arena, const char **epoch, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT (SELECT epoch FROM gobble.instance)", NO_PARAMS,
                       &result, error))
        return false;

    *epoch = result_string(&result, 0, 0);
    return true;
}

bool catalog_describe_state(GbCatalog *catalog, GbArena *arena, GbDatasetState *state,
                            GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena,
                       "SELECT tenant, dataset, taken_at::text, object_key, is_published"
                       " FROM gobble.describe_state($1::jsonb)",
                       PARAMS(param_text(state->json)), &result, error))
        return false;

    state->tenant = result_string(&result, 0, 0);
    state->dataset = result_string(&result, 0, 1);
    state->taken_at = result_string(&result, 0, 2);
    for (size_t row = 0; row < result.row_count && result_string(&result, row, 3); row++) {
        GbObjectKeys *keys = result_integer(&result, row, 4) ? &state->published : &state->retired;
        ARRAY_PUSH(arena, keys, result_string(&result, row, 3));
    }
    return true;
}

bool catalog_recover_dataset(GbCatalog *catalog, GbArena *arena, const GbDatasetState *state,
                             int64_t *dataset_id, GbError *error)
{
    return catalog_query_integer(catalog, arena, "SELECT gobble.recover_dataset($1::jsonb)",
                                 PARAMS(param_text(state->json)), dataset_id, error);
}

bool catalog_recover_segment(GbCatalog *catalog, int64_t dataset_id, GbBytes record, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.recover_segment($1, $2::jsonb)",
                           PARAMS(param_bigint(dataset_id), param_text(record)), error);
}

bool catalog_finish_recovery(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                             const GbDatasetState *state, int64_t *event_count, GbError *error)
{
    return catalog_query_integer(catalog, arena, "SELECT gobble.finish_recovery($1, $2::jsonb)",
                                 PARAMS(param_bigint(dataset_id), param_text(state->json)),
                                 event_count, error);
}
