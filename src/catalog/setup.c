#include "catalog/setup.h"

#include <inttypes.h>

enum {
    CATALOG_FORMAT_VERSION = 1,
};

bool catalog_install(GbCatalog *catalog, GbError *error)
{
    return catalog_execute(catalog, "CREATE EXTENSION IF NOT EXISTS gobble", NO_PARAMS, error);
}

bool catalog_proof_of_move(GbCatalog *catalog, GbArena *arena, const char *store_url,
                           const char **key, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.proof_of_move($1)",
                       PARAMS(param_string(store_url)), &result, error))
        return false;

    *key = result.row_count > 0 ? result_string(&result, 0, 0) : NULL;
    return true;
}

static bool set_store(GbCatalog *catalog, GbArena *arena, const char *store_url, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT gobble.set_store($1)",
                       PARAMS(param_string(store_url)), &result, error))
        return false;

    int64_t version = result_integer(&result, 0, 0);
    if (version > CATALOG_FORMAT_VERSION) {
        error_fill(error, GB_ERROR_UNSUPPORTED,
                   "the catalog has format %" PRId64 ", and this build knows only up to %d",
                   version, CATALOG_FORMAT_VERSION);
        return error_hint(error, "Use a newer PolyGobble.");
    }
    return true;
}

bool catalog_set_store(GbCatalog *catalog, const char *store_url, GbError *error)
{
    GbArena *arena = arena_create();
    bool is_set = catalog_begin(catalog, error) &&
                  catalog_finish(catalog, set_store(catalog, arena, store_url, error), error);
    arena_destroy(arena);
    return is_set;
}

bool catalog_set_login(GbCatalog *catalog, const char *role, const char *login,
                       const char *password, GbError *error)
{
    GbArena *arena = arena_create();
    const char *verifier = catalog_password_verifier(catalog, arena, password, error);
    bool set = verifier &&
               catalog_execute(
                   catalog, "SELECT gobble.set_login($1, $2, $3)",
                   PARAMS(param_string(login), param_string(verifier), param_string(role)), error);
    arena_destroy(arena);
    return set;
}

bool catalog_ensure_database(GbCatalog *catalog, const char *name, GbError *error)
{
    GbArena *arena = arena_create();
    const char *create = arena_printf(arena, "CREATE DATABASE \"%s\"", name);
    GbResult found;
    bool ensured = catalog_query(catalog, arena, "SELECT FROM pg_database WHERE datname = $1",
                                 PARAMS(param_string(name)), &found, error) &&
                   (found.row_count > 0 || catalog_execute(catalog, create, NO_PARAMS, error));
    arena_destroy(arena);
    return ensured;
}
