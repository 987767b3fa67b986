#include "catalog/journal.h"

bool catalog_claim_journal(GbCatalog *catalog, GbArena *arena, bool is_urgent,
                           GbJournalClaim *claim, GbError *error)
{
    GbResult result;
    *claim = (GbJournalClaim){0};
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.claim_journal($1)",
                       PARAMS(param_boolean(is_urgent)), &result, error))
        return false;
    if (result.row_count == 0)
        return true;

    *claim = (GbJournalClaim){
        .dataset_id = result_integer(&result, 0, 0),
        .key = result_string(&result, 0, 1),
        .state = result_bytes(&result, 0, 2),
        .old_keys = result_string(&result, 0, 3),
        .version = result_string(&result, 0, 4),
        .changes = result_integer(&result, 0, 5),
        .taken_at = result_time(&result, 0, 6),
    };
    return true;
}

bool catalog_unrecorded_segments(GbCatalog *catalog, GbArena *arena, const GbJournalClaim *claim,
                                 GbResult *segments, GbError *error)
{
    return catalog_query(catalog, arena, "SELECT * FROM gobble.unrecorded_segments($1, $2)",
                         PARAMS(param_bigint(claim->dataset_id), param_bigint(claim->changes)),
                         segments, error);
}

bool catalog_segment_record(GbCatalog *catalog, GbArena *arena, int64_t segment_id, GbBytes *record,
                            GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT gobble.segment_record($1)",
                       PARAMS(param_bigint(segment_id)), &result, error))
        return false;

    *record = result_bytes(&result, 0, 0);
    return true;
}

bool catalog_mark_recorded(GbCatalog *catalog, int64_t segment_id, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.mark_recorded($1)",
                           PARAMS(param_bigint(segment_id)), error);
}

bool catalog_finish_journal(GbCatalog *catalog, const GbJournalClaim *claim, GbError *error)
{
    GbParams params = PARAMS(param_bigint(claim->dataset_id),
                             param_optional_string(claim->state.data ? claim->key : NULL),
                             param_string(claim->version), param_bigint(claim->changes),
                             param_time(claim->taken_at));
    return catalog_execute(catalog, "SELECT gobble.finish_journal($1, $2, $3, $4, $5)", params,
                           error);
}

bool catalog_fail_journal(GbCatalog *catalog, const GbJournalClaim *claim, const char *reason,
                          GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.fail_journal($1, $2)",
                           PARAMS(param_bigint(claim->dataset_id), param_string(reason)), error);
}

bool catalog_request_journal(GbCatalog *catalog, GbArena *arena, const char *dataset,
                             int64_t *since, bool *is_pending, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena,
                       "SELECT gobble.request_journal($1, since), since"
                       " FROM coalesce(nullif($2, 'epoch'), now()) AS since",
                       PARAMS(param_string(dataset), param_time(*since)), &result, error))
        return false;

    *is_pending = result_integer(&result, 0, 0);
    *since = result_time(&result, 0, 1);
    return true;
}
