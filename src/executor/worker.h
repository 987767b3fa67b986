/* The worker role: answers backends' tasks. It holds nothing but caches. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/address.h"

typedef struct {
    const char *catalog; /* a libpq connection string */
    const char *store;   /* as store_open takes it */
    GbAddress listen;    /* port 0 picks a free one */
    GbAddress advertise; /* with a NULL host, the same */
    int64_t drain_timeout;
    const char *cache_folder; /* for the range cache, and for sorts that spill */
    uint64_t cache_bytes;
    uint64_t memory_bytes; /* shared by DuckDB and the caches in memory */
    size_t threads;
} GbWorkerOptions;

/* Announces itself in the catalog, serves until shutdown_requested(), and then drains. */
bool worker_run(const GbWorkerOptions *options, GbError *error);
