#include "catalog/keys.h"

#include <stdio.h>

#define EXPIRY(parameter) "now() + nullif(" parameter ", 0) * interval '1 microsecond'"

static void copy_cell(char *into, size_t size, const GbResult *result, size_t column)
{
    const char *text = result_string(result, 0, column);
    snprintf(into, size, "%s", text ? text : "");
}

static bool read_caller(const GbResult *result, GbCaller *caller, GbError *error)
{
    if (result->row_count == 0) {
        error_fill(error, GB_ERROR_NOT_FOUND, "the API key is not known");
        return error_hint(error, "`gobble env` prints the tenant's key as GOBBLE_KEY.");
    }

    *caller = (GbCaller){
        .tenant_id = result_integer(result, 0, 0),
        .may_ingest = result_integer(result, 0, 1),
        .may_read = result_integer(result, 0, 2),
        .has_neighbours = result_integer(result, 0, 3),
    };
    copy_cell(caller->login, sizeof(caller->login), result, 4);
    copy_cell(caller->role, sizeof(caller->role), result, 5);
    copy_cell(caller->datasets, sizeof(caller->datasets), result, 6);
    return true;
}

bool catalog_authenticate(GbCatalog *catalog, const char *key, GbCaller *caller, GbError *error)
{
    GbArena *arena = arena_create();
    GbSha256 hash = hash_sha256(bytes_of(key));
    GbResult result;
    bool is_known = catalog_query(catalog, arena, "SELECT * FROM gobble.authenticate($1)",
                                  PARAMS(param_bytea(&hash, sizeof(hash))), &result, error) &&
                    read_caller(&result, caller, error);
    arena_destroy(arena);
    return is_known;
}

bool catalog_note_refusal(GbCatalog *catalog, const GbCaller *caller, const char *reason,
                          GbError *error)
{
    GbParams params =
        PARAMS(param_bigint(caller->tenant_id), param_string(caller->login), param_string(reason));
    return catalog_execute(catalog, "SELECT gobble.spool_refusal($1, $2, $3)", params, error);
}

static bool query_key(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params,
                      GbNewKey *key, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, sql, params, &result, error))
        return false;

    *key = (GbNewKey){result_string(&result, 0, 0), result_string(&result, 0, 1)};
    return true;
}

bool catalog_create_key(GbCatalog *catalog, GbArena *arena, const GbKeyTerms *terms, GbNewKey *key,
                        GbError *error)
{
    GbParams params = PARAMS(param_string(terms->scopes), param_optional_string(terms->datasets),
                             param_bigint(terms->lifetime), param_optional_string(terms->name));
    const char *sql = "SELECT * FROM gobble.create_key("
                      "regexp_split_to_array(lower(trim($1)), ' *, *'),"
                      " regexp_split_to_array(trim($2), ' *, *'), " EXPIRY("$3") ", $4)";
    return query_key(catalog, arena, sql, params, key, error);
}

bool catalog_revoke_key(GbCatalog *catalog, const char *key, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.revoke_key($1)", PARAMS(param_string(key)),
                           error);
}

bool catalog_issue_key(GbCatalog *catalog, GbArena *arena, const char *tenant,
                       const GbKeyTerms *terms, GbNewKey *key, GbError *error)
{
    GbParams params = PARAMS(param_optional_string(tenant), param_optional_string(terms->name),
                             param_string(terms->scopes), param_bigint(terms->lifetime));
    const char *sql = "SELECT * FROM gobble.issue_key("
                      "CASE WHEN $1::text IS NOT NULL THEN (gobble.named_tenant($1)).id END,"
                      " $2, ARRAY[$3], NULL, " EXPIRY("$4") ")";
    return query_key(catalog, arena, sql, params, key, error);
}

bool catalog_revoke_operator_key(GbCatalog *catalog, const char *key, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.withdraw_key(NULL, $1)",
                           PARAMS(param_string(key)), error);
}

bool catalog_key_is_live(GbCatalog *catalog, GbArena *arena, const char *key, bool *is_live,
                         GbError *error)
{
    GbSha256 hash = hash_sha256(bytes_of(key));
    return catalog_query_boolean(catalog, arena, "SELECT gobble.is_live_key($1)",
                                 PARAMS(param_bytea(&hash, sizeof(hash))), is_live, error);
}
