#include "catalog/status.h"

bool catalog_dataset_status(GbCatalog *catalog, GbArena *arena, GbResult *datasets, GbError *error)
{
    return catalog_query(catalog, arena,
                         "SELECT dataset, hot_rows::text, hot_bytes::text, sealed_rows::text,"
                         " segments::text, bytes::text, synopsis_bytes::text, seal_error,"
                         " coalesce(compaction_error, journal_error)"
                         " FROM gobble.datasets ORDER BY dataset",
                         NO_PARAMS, datasets, error);
}

bool catalog_check_writable(GbCatalog *catalog, GbArena *arena, GbError *error)
{
    GbResult read_only;
    if (!catalog_query(catalog, arena, "SELECT current_setting('transaction_read_only')::boolean",
                       NO_PARAMS, &read_only, error))
        return false;
    return !result_integer(&read_only, 0, 0) ||
           error_set(error, GB_ERROR_UNAVAILABLE, "the catalog is read-only");
}

bool catalog_worker_addresses(GbCatalog *catalog, GbArena *arena, GbAddressList *addresses,
                              GbError *error)
{
    GbResult workers;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.worker_addresses()", NO_PARAMS,
                       &workers, error))
        return false;

    for (size_t row = 0; row < workers.row_count; row++) {
        uint16_t port = (uint16_t)result_integer(&workers, row, 1);
        ARRAY_PUSH(arena, addresses, (GbAddress){result_string(&workers, row, 0), port});
    }
    return true;
}

bool catalog_problems(GbCatalog *catalog, GbArena *arena, GbResult *problems, GbError *error)
{
    return catalog_query(catalog, arena,
                         "SELECT dataset, problem, advice FROM gobble.problems ORDER BY 1, 2",
                         NO_PARAMS, problems, error);
}

bool catalog_metrics(GbCatalog *catalog, GbArena *arena, const char *key_login, GbResult *metrics,
                     GbError *error)
{
    return catalog_query(catalog, arena, "SELECT * FROM gobble.metrics($1)",
                         PARAMS(param_optional_string(key_login)), metrics, error);
}

bool catalog_drain_spool(GbCatalog *catalog, GbArena *arena, int64_t *dropped, GbError *error)
{
    return catalog_query_integer(catalog, arena, "SELECT gobble.drain_spool()", NO_PARAMS, dropped,
                                 error);
}

bool catalog_end_lapsed_sessions(GbCatalog *catalog, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.end_lapsed_sessions()", NO_PARAMS, error);
}
