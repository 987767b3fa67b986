#include "catalog/databases.h"

#include "catalog/login.h"

bool catalog_list_databases(GbCatalog *first, GbArena *arena, GbDatabaseNames *names,
                            GbError *error)
{
    GbResult result;
    if (!catalog_query(first, arena, "SELECT * FROM gobble.tenant_databases()", NO_PARAMS, &result,
                       error))
        return false;

    ARRAY_PUSH(arena, names, NULL);
    for (size_t row = 0; row < result.row_count; row++)
        ARRAY_PUSH(arena, names, result_string(&result, row, 0));
    return true;
}

static void ensure_served(GbCatalogSet *set, const char *database)
{
    for (size_t i = 0; i < set->served.count; i++) {
        if (databases_equal(set->served.items[i].database, database))
            return;
    }

    GbArena *arena = arena_create();
    GbServedCatalog served = {
        .arena = arena,
        .database = database ? arena_strdup(arena, database) : NULL,
        .login = login_in_database(arena, set->login, database),
    };
    served.work = set->start(set->context, &served);
    ARRAY_PUSH(set->arena, &set->served, served);
}

bool databases_include(const GbDatabaseNames *names, const char *database)
{
    for (size_t i = 0; i < names->count; i++) {
        if (databases_equal(names->items[i], database))
            return true;
    }
    return false;
}

static void keep_only(GbCatalogSet *set, const GbDatabaseNames *names)
{
    size_t kept = 0;
    for (size_t i = 0; i < set->served.count; i++) {
        GbServedCatalog served = set->served.items[i];
        if (databases_include(names, served.database)) {
            set->served.items[kept++] = served;
        } else {
            set->stop(served.work);
            arena_destroy(served.arena);
        }
    }
    set->served.count = kept;
}

void catalog_set_open(GbCatalogSet *set)
{
    set->arena = arena_create();
    ensure_served(set, NULL);
}

bool catalog_set_follow(GbCatalogSet *set, GbCatalog *first, GbError *error)
{
    GbArena *arena = arena_create();
    GbDatabaseNames names = {0};
    bool listed = catalog_list_databases(first, arena, &names, error);
    if (listed)
        keep_only(set, &names);
    for (size_t i = 0; i < names.count; i++)
        ensure_served(set, names.items[i]);

    arena_destroy(arena);
    return listed;
}

void catalog_set_close(GbCatalogSet *set)
{
    keep_only(set, &(GbDatabaseNames){0});
    arena_destroy(set->arena);
}
