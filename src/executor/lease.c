#include "executor/lease.h"

#include "catalog/databases.h"
#include "catalog/workers.h"
#include "common/log.h"
#include "common/shutdown.h"

#define RETRY_PAUSE (GB_SECOND / 5)

typedef struct {
    const GbWorkerCaches *caches;
    GbLease terms;
    GbCatalogSet catalogs;
    bool must_forget;
} Leases;

/* With one catalog. */
typedef struct {
    Leases *all;
    GbCatalog *catalog;
    GbLease lease;
} Tie;

static void *tie_up(void *leases, const GbServedCatalog *served)
{
    Tie *tie = ARENA_NEW(served->arena, Tie);
    *tie = (Tie){leases, catalog_open(served->login, "gobble worker"), ((Leases *)leases)->terms};
    return tie;
}

static void untie(void *work)
{
    Tie *tie = work;
    GbError error;
    if (!shutdown_requested())
        tie->all->must_forget = true;
    else if (!catalog_retire_worker(tie->catalog, &tie->lease, &error))
        log_failure(&error, "cannot give up the lease; it will lapse");
    catalog_close(tie->catalog);
}

static Tie *tie_at(const Leases *leases, size_t place)
{
    return leases->catalogs.served.items[place].work;
}

/* Drops what the caches may still hold of events that have been purged or have expired. */
static bool forget(Leases *leases, GbArena *arena, GbError *error)
{
    GB_ARRAY(GbBytes) kept = {0};
    for (size_t i = 0; i < leases->catalogs.served.count; i++) {
        GbResult keys;
        if (!catalog_cacheable_keys(tie_at(leases, i)->catalog, arena, &keys, error))
            return false;
        for (size_t row = 0; row < keys.row_count; row++)
            ARRAY_PUSH(arena, &kept, result_bytes(&keys, row, 0));
    }

    cache_keep_only(leases->caches->ranges, kept.items, kept.count);
    lru_clear(leases->caches->blobs);
    lru_clear(leases->caches->batches);
    leases->must_forget = false;
    return true;
}

static bool renew(Tie *tie, GbArena *arena, GbSuspect suspect, GbError *error)
{
    int64_t erasures = 0;
    if (!catalog_announce_worker(tie->catalog, arena, &tie->lease, &erasures, error))
        return false;

    if (erasures != tie->lease.erasures) {
        if (!forget(tie->all, arena, error))
            return false;
        tie->lease.erasures = erasures;
        if (!catalog_announce_worker(tie->catalog, arena, &tie->lease, &erasures, error))
            return false;
    }
    return suspect.segment_id == 0 ||
           catalog_suspect_synopsis(tie->catalog, suspect.tenant_id, suspect.segment_id, error);
}

/* One catalog's trouble must not cost the worker its lease in the others. */
static bool renew_all(Leases *leases, GbArena *arena, GbError *error)
{
    if (!catalog_set_follow(&leases->catalogs, tie_at(leases, 0)->catalog, error))
        return false;

    GbSuspect *noted = leases->caches->suspect;
    GbSuspect suspect = {noted->tenant_id, atomic_exchange(&noted->segment_id, 0)};
    bool renewed = !leases->must_forget || forget(leases, arena, error);
    for (size_t i = 0; i < leases->catalogs.served.count; i++)
        renewed &= renew(tie_at(leases, i), arena, suspect, error);
    return renewed;
}

bool lease_is_remote(const char *login)
{
    GbError error;
    GbCatalog *catalog = catalog_open(login, "gobble worker");
    bool connected = catalog_connect(catalog, &error);
    if (!connected)
        log_failure(&error, "cannot reach the catalog; trying again");
    while (!connected && !shutdown_wait(RETRY_PAUSE))
        connected = catalog_connect(catalog, &error);

    bool is_remote = connected && !catalog_is_local(catalog);
    catalog_close(catalog);
    return is_remote;
}

void lease_keep(const char *login, GbLease terms, const GbWorkerCaches *caches)
{
    Leases leases = {
        .caches = caches,
        .terms = terms,
        .catalogs = {.login = login, .start = tie_up, .stop = untie, .context = &leases},
    };
    catalog_set_open(&leases.catalogs);

    bool renewed = true;
    do {
        bool was_renewed = renewed;
        GbError error;
        GbArena *arena = arena_create();
        renewed = renew_all(&leases, arena, &error);
        arena_destroy(arena);
        if (was_renewed && !renewed)
            log_failure(&error, "cannot announce the worker; trying again");
    } while (!shutdown_wait(renewed ? GB_WORKER_ANNOUNCE_INTERVAL : RETRY_PAUSE));

    catalog_set_close(&leases.catalogs);
}
