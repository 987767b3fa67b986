/* How a worker makes itself known to backends, and what else it has to do with the catalog. */
#pragma once

#include "catalog/connection.h"
#include "common/address.h"
#include "common/clock.h"

/* How often to announce. A lease lasts much longer. */
#define GB_WORKER_ANNOUNCE_INTERVAL GB_SECOND

typedef struct {
    GbAddress address; /* an empty host is that from which it calls */
    const char *secret;
    bool uses_tls;
    size_t threads;
    uint64_t cache_id;
    int64_t erasures; /* the instance's count when the worker last cleaned its caches */
} GbLease;

/* Takes or renews the lease, in place of any earlier worker there, and gives that count now. */
bool catalog_announce_worker(GbCatalog *catalog, GbArena *arena, const GbLease *lease,
                             int64_t *erasures, GbError *error);

/* Gives the lease up, unless another worker has taken the address since. */
bool catalog_retire_worker(GbCatalog *catalog, const GbLease *lease, GbError *error);

/* One column, with the key of every object that some query may still read. */
bool catalog_cacheable_keys(GbCatalog *catalog, GbArena *arena, GbResult *keys, GbError *error);

/* Asks the keeper to rebuild a segment's synopses, if the tenant is in this catalog. */
bool catalog_suspect_synopsis(GbCatalog *catalog, int64_t tenant_id, int64_t segment_id,
                              GbError *error);
