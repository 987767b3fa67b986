#include "catalog/tenants.h"

#include "catalog/setup.h"

static bool query_tenant(GbCatalog *first, GbArena *arena, const char *sql, const char *name,
                         GbTenant *tenant, GbError *error)
{
    GbResult result;
    if (!catalog_query(first, arena, sql, PARAMS(param_string(name)), &result, error))
        return false;

    *tenant = (GbTenant){0};
    if (result.row_count > 0)
        *tenant = (GbTenant){true, result_integer(&result, 0, 0), result_string(&result, 0, 1)};
    return true;
}

bool catalog_find_tenant(GbCatalog *first, GbArena *arena, const char *name, GbTenant *tenant,
                         GbError *error)
{
    return query_tenant(first, arena, "SELECT id, database FROM gobble.tenant WHERE name = $1",
                        name, tenant, error);
}

bool catalog_create_tenant(GbCatalog *first, const char *name, GbError *error)
{
    return catalog_execute(first,
                           "SELECT gobble.create_tenant($1) "
                           "WHERE NOT EXISTS (SELECT FROM gobble.tenant WHERE name = $1)",
                           PARAMS(param_string(name)), error);
}

bool catalog_reserve_database(GbCatalog *first, GbArena *arena, const char *name, GbTenant *tenant,
                              GbError *error)
{
    if (!query_tenant(first, arena, "SELECT * FROM gobble.reserve_database($1)", name, tenant,
                      error) ||
        !catalog_ensure_database(first, tenant->database, error))
        return false;

    const char *close =
        arena_printf(arena, "REVOKE ALL ON DATABASE \"%s\" FROM PUBLIC", tenant->database);
    return catalog_execute(first, close, NO_PARAMS, error);
}

bool catalog_move_in(GbCatalog *own, const char *name, const GbTenant *tenant, GbError *error)
{
    return catalog_execute(own, "SELECT gobble.move_in($1, $2)",
                           PARAMS(param_bigint(tenant->id), param_string(name)), error);
}

bool catalog_open_database(GbCatalog *first, const char *name, GbError *error)
{
    return catalog_execute(first, "SELECT gobble.open_database($1)", PARAMS(param_string(name)),
                           error);
}

bool catalog_set_tenant_password(GbCatalog *catalog, GbArena *arena, const char *name,
                                 const char *password, GbError *error)
{
    const char *verifier = catalog_password_verifier(catalog, arena, password, error);
    return verifier && catalog_execute(catalog, "SELECT gobble.set_tenant_login($1, $2)",
                                       PARAMS(param_string(name), param_string(verifier)), error);
}

bool catalog_suspend_tenant(GbCatalog *catalog, const char *name, bool suspended, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.suspend_tenant($1, $2)",
                           PARAMS(param_string(name), param_boolean(suspended)), error);
}

bool catalog_set_quotas(GbCatalog *catalog, const char *name, GbParamArray *quotas,
                        GbParamArray *amounts, GbError *error)
{
    return catalog_execute(
        catalog,
        "SELECT gobble.set_quotas($1, jsonb_object($2, array_replace($3::text[], '', NULL)))",
        PARAMS(param_string(name), param_array(quotas), param_array(amounts)), error);
}

bool catalog_is_served(GbCatalog *catalog, GbArena *arena, bool *is_served, GbError *error)
{
    return catalog_query_boolean(catalog, arena,
                                 "SELECT EXISTS (TABLE gobble.live_sealer)"
                                 " AND EXISTS (SELECT FROM gobble.worker_addresses())",
                                 NO_PARAMS, is_served, error);
}

bool catalog_list_tenants(GbCatalog *catalog, GbArena *arena, const char *name, GbResult *tenants,
                          GbError *error)
{
    return catalog_query(catalog, arena,
                         "SELECT tenant, state, database, namespace, datasets::text,"
                         " stored_bytes::text, quotas::text"
                         " FROM gobble.tenants WHERE tenant = coalesce($1, tenant) ORDER BY tenant",
                         PARAMS(param_optional_string(name)), tenants, error);
}

bool catalog_count_datasets(GbCatalog *catalog, GbArena *arena, const char *name, int64_t *count,
                            GbError *error)
{
    return catalog_query_integer(catalog, arena,
                                 "SELECT datasets FROM gobble.tenants WHERE tenant = $1",
                                 PARAMS(param_string(name)), count, error);
}

bool catalog_drop_tenant(GbCatalog *catalog, const char *name, GbError *error)
{
    /* Committed first, so that no session of the tenant's can hold up the rest. */
    return catalog_suspend_tenant(catalog, name, true, error) &&
           catalog_execute(catalog, "SELECT gobble.drop_tenant($1)", PARAMS(param_string(name)),
                           error);
}

bool catalog_remaining_objects(GbCatalog *catalog, GbArena *arena, const char *name, int64_t *count,
                               GbError *error)
{
    return catalog_query_integer(catalog, arena, "SELECT gobble.remaining_objects($1)",
                                 PARAMS(param_string(name)), count, error);
}

bool catalog_forget_tenant(GbCatalog *first, GbArena *arena, const char *name,
                           const GbTenant *tenant, GbError *error)
{
    if (tenant->database) {
        const char *drop =
            arena_printf(arena, "DROP DATABASE IF EXISTS \"%s\" WITH (FORCE)", tenant->database);
        if (!catalog_execute(first, drop, NO_PARAMS, error))
            return false;
    }
    return catalog_execute(first, "SELECT gobble.forget_tenant($1)", PARAMS(param_string(name)),
                           error);
}
