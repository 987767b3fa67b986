#include "catalog/tenants.h"

#include "catalog/setup.h"
#include "common/random.h"

enum {
    KEY_RANDOM_BYTES = 24,
};

bool catalog_ensure_tenant(GbCatalog *catalog, const char *name, const char *password,
                           GbError *error)
{
    return catalog_execute(catalog,
                           "SELECT gobble.create_tenant($1) "
                           "WHERE NOT EXISTS (SELECT FROM gobble.tenant WHERE name = $1)",
                           PARAMS(param_string(name)), error) &&
           catalog_set_login(catalog, "gobble_tenant", name, password, error);
}

const char *catalog_create_key(GbCatalog *catalog, GbArena *arena, const char *tenant,
                               GbError *error)
{
    const char *key = arena_printf(arena, "gbk_%s", random_secret(arena, KEY_RANDOM_BYTES));
    const char *verifier = catalog_password_verifier(catalog, arena, key, error);
    if (!verifier)
        return NULL;

    GbSha256 hash = hash_sha256(bytes_of(key));
    GbParams params =
        PARAMS(param_string(tenant), param_bytea(&hash, sizeof(hash)), param_string(verifier));
    return catalog_execute(catalog, "SELECT gobble.add_key($1, $2, $3)", params, error) ? key
                                                                                        : NULL;
}

bool catalog_authenticate(GbCatalog *catalog, GbArena *arena, GbBytes key, GbCaller *caller,
                          GbError *error)
{
    GbSha256 hash = hash_sha256(key);
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.authenticate($1)",
                       PARAMS(param_bytea(&hash, sizeof(hash))), &result, error))
        return false;

    if (result.row_count == 0) {
        error_fill(error, GB_ERROR_UNAUTHORIZED, "the API key is not known");
        return error_hint(error, "`gobble env` prints the tenant's key as GOBBLE_KEY.");
    }

    *caller = (GbCaller){
        .tenant_id = result_integer(&result, 0, 0),
        .tenant = result_string(&result, 0, 1),
        .login = result_string(&result, 0, 2),
    };
    return true;
}
