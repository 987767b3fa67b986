#include "executor/lease.h"

#include "catalog/workers.h"
#include "common/log.h"
#include "common/shutdown.h"

/* Drops what the caches may still hold of events that have been purged or have expired. */
static bool forget(GbCatalog *catalog, GbArena *arena, const GbWorkerCaches *caches, GbError *error)
{
    GbResult keys;
    if (!catalog_cacheable_keys(catalog, arena, &keys, error))
        return false;

    cache_keep_only(caches->ranges, keys.cells, keys.row_count);
    lru_clear(caches->blobs);
    lru_clear(caches->batches);
    return true;
}

static bool renew(GbCatalog *catalog, GbArena *arena, const GbWorker *worker, GbLease *lease,
                  GbError *error)
{
    int64_t erasures = 0;
    if (!catalog_announce_worker(catalog, arena, lease, &erasures, error))
        return false;

    if (erasures != lease->erasures) {
        if (!forget(catalog, arena, &worker->caches, error))
            return false;
        lease->erasures = erasures;
        return catalog_announce_worker(catalog, arena, lease, &erasures, error);
    }

    int64_t suspect = atomic_exchange(&worker->caches.suspect->segment_id, 0);
    return suspect == 0 || catalog_suspect_synopsis(catalog, suspect, error);
}

void lease_keep(const char *login, GbAddress address, const GbWorker *worker)
{
    GbCatalog *catalog = catalog_open(login, "gobble worker");
    GbLease lease = {.address = address, .secret = worker->secret};
    GbError error;

    bool renewed = true;
    do {
        bool was_renewed = renewed;
        GbArena *arena = arena_create();
        renewed = renew(catalog, arena, worker, &lease, &error);
        arena_destroy(arena);
        if (was_renewed && !renewed)
            log_failure(&error, "cannot announce the worker; trying again");
    } while (!shutdown_wait(renewed ? GB_WORKER_ANNOUNCE_INTERVAL : GB_SECOND / 5));

    if (!catalog_retire_worker(catalog, &lease, &error))
        log_failure(&error, "cannot give up the lease; it will lapse");
    catalog_close(catalog);
}
