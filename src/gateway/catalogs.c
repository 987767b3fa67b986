#include "gateway/catalogs.h"

#include <pthread.h>

#include "catalog/login.h"

struct GbGatewayCatalogs {
    GbArena *arena;
    const char *login;
    pthread_mutex_t lock;
    GB_ARRAY(GbGatewayCatalog *) known;
};

GbGatewayCatalogs *catalogs_create(const char *login)
{
    GbArena *arena = arena_create();
    GbGatewayCatalogs *catalogs = ARENA_NEW(arena, GbGatewayCatalogs);
    *catalogs = (GbGatewayCatalogs){arena, login, .lock = PTHREAD_MUTEX_INITIALIZER};
    return catalogs;
}

void catalogs_destroy(GbGatewayCatalogs *catalogs)
{
    for (size_t i = 0; i < catalogs->known.count; i++) {
        writer_destroy(catalogs->known.items[i]->writer);
        catalog_pool_destroy(catalogs->known.items[i]->lookups);
    }
    arena_destroy(catalogs->arena);
}

static GbGatewayCatalog *find_or_add(GbGatewayCatalogs *catalogs, const char *database)
{
    for (size_t i = 0; i < catalogs->known.count; i++) {
        if (databases_equal(catalogs->known.items[i]->database, database))
            return catalogs->known.items[i];
    }

    GbArena *arena = catalogs->arena;
    const char *login = login_in_database(arena, catalogs->login, database);
    GbGatewayCatalog *catalog = ARENA_NEW(arena, GbGatewayCatalog);
    *catalog = (GbGatewayCatalog){
        .database = database ? arena_strdup(arena, database) : NULL,
        .login = login,
        .server = login_server(arena, login),
        .writer = writer_create(login),
        .lookups = catalog_pool_create(login, "gobble gateway keys", 1),
    };
    ARRAY_PUSH(arena, &catalogs->known, catalog);
    return catalog;
}

const GbGatewayCatalog *catalogs_get(GbGatewayCatalogs *catalogs, const char *database)
{
    pthread_mutex_lock(&catalogs->lock);
    const GbGatewayCatalog *catalog = find_or_add(catalogs, database);
    pthread_mutex_unlock(&catalogs->lock);
    return catalog;
}

bool catalogs_list(GbGatewayCatalogs *catalogs, GbArena *arena, GbGatewayCatalogList *list,
                   GbError *error)
{
    GbCatalogPool *lookups = catalogs_get(catalogs, NULL)->lookups;
    GbCatalog *first = catalog_pool_take(lookups);
    GbDatabaseNames names = {0};
    bool listed = catalog_list_databases(first, arena, &names, error);
    catalog_pool_give_back(lookups, first);

    for (size_t i = 0; i < names.count; i++)
        ARRAY_PUSH(arena, list, catalogs_get(catalogs, names.items[i]));
    return listed;
}
