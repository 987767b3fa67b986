/*
 * The range cache: sparse local copies of objects, bounded in size, which outlive a restart.
 * Everything that a query reads from the store comes through here. Threads may share it.
 *
 * Nothing records what a copy holds: an extent is present if its bytes match its checksum. So a
 * crash, a full disk or a damaged copy costs a request to the store, and never an answer.
 */
#pragma once

#include "common/extent.h"
#include "store/store.h"

typedef struct GbCache GbCache;

typedef struct {
    const char *key;
    GbExtent extent;
    GbBytes bytes; /* filled by cache_read */
    bool failed;   /* set by cache_read_optional */

    /* It is proven by extent_checks_itself, and extent.checksum is the seed. */
    bool self_checking;
} GbCacheRead;

/* Borrows the store. */
GbCache *cache_open(GbStore *store, const char *folder, uint64_t capacity_bytes, GbError *error);

/* One that keeps nothing, so that every read goes to the store. */
GbCache *cache_open_cold(GbStore *store);

uint64_t cache_capacity(const GbCache *cache);

/* Accepts NULL. */
void cache_close(GbCache *cache);

GbStore *cache_store(const GbCache *cache);

/*
 * Gives each extent's bytes in the arena, proven by its checksum. What is not cached is fetched
 * all at once, with neighbours joined into one request. A mismatch in the store's own copy is
 * GB_ERROR_CORRUPT; every error names the object.
 */
bool cache_read(GbCache *cache, GbArena *arena, GbCacheRead *reads, size_t count, GbIo *io,
                GbError *error);

/* The same for bytes that one can do without: a missing or damaged extent only sets `failed`. */
bool cache_read_optional(GbCache *cache, GbArena *arena, GbCacheRead *reads, size_t count, GbIo *io,
                         GbError *error);

/* Fetches what is not cached, ahead of reading it. Nearly free for the rest; counts no bytes. */
bool cache_prefetch(GbCache *cache, const GbCacheRead *reads, size_t count, GbIo *io,
                    GbError *error);

/* Removes from the disk what it holds of any object but these. */
void cache_keep_only(GbCache *cache, const GbBytes *keys, size_t count);
