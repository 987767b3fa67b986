#include "catalog/collection.h"

#define SCOPE "(nullif($1, -1) * interval '1 microsecond', $2)"
#define SCOPE_PARAMS(scope)                                                                        \
    PARAMS(param_bigint((scope).grace), param_optional_string((scope).tenant))

bool catalog_expire_segments(GbCatalog *catalog, GbArena *arena, GbError *error)
{
    GbIdList datasets = {0};
    bool expired = catalog_query_ids(catalog, arena, "SELECT * FROM gobble.datasets_to_expire()",
                                     NO_PARAMS, &datasets, error);
    for (size_t i = 0; expired && i < datasets.count; i++) {
        expired = catalog_execute(catalog, "SELECT gobble.expire_segments($1)",
                                  PARAMS(param_bigint(datasets.items[i])), error);
    }
    return expired;
}

static bool query_doomed(GbCatalog *catalog, GbArena *arena, const char *sql,
                         GbCollectionScope scope, GbDoomedList *doomed, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, sql, SCOPE_PARAMS(scope), &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++) {
        GbDoomed one = {
            .id = result_integer(&result, row, 0),
            .is_group = result_integer(&result, row, 1),
            .key = result_string(&result, row, 2),
            .bytes = (uint64_t)result_integer(&result, row, 3),
            .reason = result_string(&result, row, 4),
        };
        ARRAY_PUSH(arena, doomed, one);
    }
    return true;
}

bool catalog_collectable(GbCatalog *catalog, GbArena *arena, GbCollectionScope scope,
                         GbDoomedList *doomed, GbError *error)
{
    return query_doomed(catalog, arena, "SELECT * FROM gobble.collectable" SCOPE " ORDER BY id",
                        scope, doomed, error);
}

bool catalog_begin_deleting(GbCatalog *catalog, GbArena *arena, GbCollectionScope scope,
                            GbDoomedList *doomed, GbError *error)
{
    return query_doomed(catalog, arena, "SELECT * FROM gobble.begin_deleting" SCOPE, scope, doomed,
                        error);
}

bool catalog_forget_deleted(GbCatalog *catalog, const GbDoomed *deleted, GbError *error)
{
    const char *sql =
        deleted->is_group ? "SELECT gobble.forget_group($1)" : "SELECT gobble.forget_segment($1)";
    return catalog_execute(catalog, sql, PARAMS(param_bigint(deleted->id)), error);
}

bool catalog_collection_lag(GbCatalog *catalog, GbArena *arena, GbCollectionScope scope,
                            GbCollectionLag *lag, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena,
                       "SELECT count(*), gobble.unclean_workers()"
                       " FROM gobble.collectable" SCOPE " WHERE awaits_journal",
                       SCOPE_PARAMS(scope), &result, error))
        return false;

    lag->unjournaled = (uint64_t)result_integer(&result, 0, 0);
    lag->workers = (uint64_t)result_integer(&result, 0, 1);
    return true;
}

bool catalog_claim_sweep(GbCatalog *catalog, GbArena *arena, bool *is_due, GbError *error)
{
    return catalog_query_boolean(catalog, arena, "SELECT gobble.claim_sweep()", NO_PARAMS, is_due,
                                 error);
}

bool catalog_find_orphans(GbCatalog *catalog, GbArena *arena, const char *tenant,
                          GbParamArray *keys, bool are_uploads, GbIdList *places, GbError *error)
{
    const char *sql = are_uploads ? "SELECT * FROM gobble.abandoned_uploads($1, $2)"
                                  : "SELECT * FROM gobble.orphans($1, $2)";
    return catalog_query_ids(catalog, arena, sql,
                             PARAMS(param_array(keys), param_optional_string(tenant)), places,
                             error);
}

bool catalog_count_orphan(GbCatalog *catalog, const char *key, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.count_orphan($1)", PARAMS(param_string(key)),
                           error);
}

bool catalog_adopt_epochs(GbCatalog *catalog, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.adopt_epochs()", NO_PARAMS, error);
}

bool catalog_tidy(GbCatalog *catalog, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.tidy_catalog()", NO_PARAMS, error);
}
