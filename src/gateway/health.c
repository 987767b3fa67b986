/*
 * GET /healthz: ingest needs a catalog that takes writes, and queries a worker that answers.
 * GET /livez: only that this process serves, as restarting it would mend neither.
 */
#include "gateway/health.h"

#include <pthread.h>

#include "catalog/status.h"
#include "gateway/routes.h"

struct GbHealth {
    pthread_mutex_t lock;
    GbCatalog *catalog;
};

GbHealth *health_create(GbArena *arena, const char *catalog)
{
    GbHealth *health = ARENA_NEW(arena, GbHealth);
    pthread_mutex_init(&health->lock, NULL);
    health->catalog = catalog_open(catalog, "gobble gateway health");
    return health;
}

void health_destroy(GbHealth *health)
{
    catalog_close(health->catalog);
}

/* A killed worker's lease outlasts it, so a lease alone proves nothing. */
static bool check_workers(const GbAddressList *workers, GbError *error)
{
    for (size_t i = 0; i < workers->count; i++) {
        if (address_accepts(workers->items[i]))
            return true;
    }
    return error_set(error, GB_ERROR_UNAVAILABLE, "no worker answers, so queries cannot run");
}

bool route_liveness(GbRequest *request, GbReply *reply, GbError *error)
{
    (void)request;
    (void)error;
    buffer_append_string(&reply->body, "{\"status\":\"ok\"}\n");
    return true;
}

bool route_health(GbRequest *request, GbReply *reply, GbError *error)
{
    GbHealth *health = request->gateway->health;
    GbAddressList workers = {0};

    pthread_mutex_lock(&health->lock);
    bool catalog_works = catalog_check_writable(health->catalog, request->arena, error) &&
                         catalog_worker_addresses(health->catalog, request->arena, &workers, error);
    pthread_mutex_unlock(&health->lock);

    if (!catalog_works || !check_workers(&workers, error)) {
        error->kind = GB_ERROR_UNAVAILABLE;
        return false;
    }
    return route_liveness(request, reply, error);
}
