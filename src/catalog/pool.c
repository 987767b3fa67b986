#include "catalog/pool.h"

#include <pthread.h>

struct GbCatalogPool {
    GbArena *arena;
    pthread_mutex_t lock;
    pthread_cond_t given_back;
    GB_ARRAY(GbCatalog *) free; /* a stack, so that a quiet pool uses one connection */
};

GbCatalogPool *catalog_pool_create(const char *connection_string, const char *application,
                                   size_t size)
{
    GbArena *arena = arena_create();
    GbCatalogPool *pool = ARENA_NEW(arena, GbCatalogPool);
    pool->arena = arena;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->given_back, NULL);

    for (size_t i = 0; i < size; i++)
        ARRAY_PUSH(arena, &pool->free, catalog_open(connection_string, application));
    return pool;
}

void catalog_pool_destroy(GbCatalogPool *pool)
{
    for (size_t i = 0; i < pool->free.count; i++)
        catalog_close(pool->free.items[i]);

    pthread_cond_destroy(&pool->given_back);
    pthread_mutex_destroy(&pool->lock);
    arena_destroy(pool->arena);
}

GbCatalog *catalog_pool_take(GbCatalogPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->free.count == 0)
        pthread_cond_wait(&pool->given_back, &pool->lock);
    GbCatalog *catalog = pool->free.items[--pool->free.count];
    pthread_mutex_unlock(&pool->lock);
    return catalog;
}

void catalog_pool_give_back(GbCatalogPool *pool, GbCatalog *catalog)
{
    pthread_mutex_lock(&pool->lock);
    pool->free.items[pool->free.count++] = catalog;
    pthread_cond_signal(&pool->given_back);
    pthread_mutex_unlock(&pool->lock);
}
