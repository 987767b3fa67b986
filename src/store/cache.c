#include "store/cache.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/limits.h"
#include "store/copies.h"
#include "store/driver.h"

/* Fetching a gap this small costs far less than a request of its own. */
#define JOINED_GAP (32 * GB_KIB)
/* Past this, parallel requests are faster than a longer one. */
#define JOINED_LENGTH (8 * GB_MIB)
/* How much is fetched at once, and so held in memory. */
#define WAVE_BYTES (64 * GB_MIB)
/* No extent that we write comes near this, so a longer one is damage. */
#define EXTENT_LIMIT (4 * GB_GIB)

struct GbCache {
    GbArena *arena;
    GbStore *store;
    GbCopies *copies; /* NULL if it keeps nothing */
    uint64_t capacity;
};

typedef struct {
    const char *key;
    GbExtent extent;
    char *into;   /* NULL when prefetching */
    bool *failed; /* NULL when the bytes are required */
    size_t range; /* the fetched range that covers it */
    bool self_checking;
} Miss;

/* One call's state. */
typedef struct {
    GbCache *cache;
    GbIo *io;
    GbArena *scratch; /* made at the first miss */
    GB_ARRAY(Miss) misses;
    const char *key; /* whose copy is held: reads of one object tend to come together */
    GbCopy *copy;
} Lookup;

GbCache *cache_open_cold(GbStore *store)
{
    GbArena *arena = arena_create();
    GbCache *cache = ARENA_NEW(arena, GbCache);
    *cache = (GbCache){.arena = arena, .store = store};
    return cache;
}

GbCache *cache_open(GbStore *store, const char *folder, uint64_t capacity_bytes, GbError *error)
{
    GbCopies *copies = copies_open(folder, capacity_bytes, error);
    if (!copies)
        return NULL;

    GbCache *cache = cache_open_cold(store);
    cache->copies = copies;
    cache->capacity = capacity_bytes;
    return cache;
}

uint64_t cache_capacity(const GbCache *cache)
{
    return cache->capacity;
}

GbStore *cache_store(const GbCache *cache)
{
    return cache->store;
}

void cache_close(GbCache *cache)
{
    if (!cache)
        return;

    if (cache->copies)
        copies_close(cache->copies);
    arena_destroy(cache->arena);
}

void cache_keep_only(GbCache *cache, const GbBytes *keys, size_t count)
{
    copies_keep_only(cache->copies, keys, count);
}

static bool matches(const char *data, GbExtent extent, bool self_checking)
{
    GbBytes bytes = {data, extent.length};
    return self_checking ? extent_checks_itself(bytes, extent.checksum)
                         : hash64(bytes) == extent.checksum;
}

static bool is_possible(GbExtent extent)
{
    return extent.length <= EXTENT_LIMIT && extent.offset <= INT64_MAX - EXTENT_LIMIT;
}

static bool damaged(const char *key, GbExtent extent, GbError *error)
{
    return error_set(error, GB_ERROR_CORRUPT,
                     "object %s is damaged: the %" PRIu64 " bytes at offset %" PRIu64
                     " do not match their checksum",
                     key, extent.length, extent.offset);
}

static GbArena *scratch_of(Lookup *lookup)
{
    if (!lookup->scratch)
        lookup->scratch = arena_create();
    return lookup->scratch;
}

static GbCopy *copy_of(Lookup *lookup, const char *key)
{
    if (lookup->cache->copies && (!lookup->key || strcmp(lookup->key, key) != 0)) {
        copy_release(lookup->copy);
        lookup->key = key;
        lookup->copy = copies_hold(lookup->cache->copies, key);
    }
    return lookup->copy;
}

static int compare_by_place(const void *left, const void *right)
{
    const Miss *a = left;
    const Miss *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : GB_COMPARE(a->extent.offset, b->extent.offset);
}

/* Stretches the range over a miss that lies at or after its start, if they are neighbours. */
static bool join(GbStoreRead *range, const Miss *miss)
{
    uint64_t start = miss->extent.offset - range->offset;
    uint64_t length = GB_MAX(start + miss->extent.length, range->length);
    if (strcmp(range->key, miss->key) != 0 || start > range->length + JOINED_GAP ||
        length > GB_MAX(JOINED_LENGTH, range->length))
        return false;

    range->length = length;
    return true;
}

static void keep(GbCache *cache, const GbStoreRead *range, const Miss *misses, size_t count)
{
    GbBytes bytes = {range->into, range->length};
    GbCopy *copy = copies_write(cache->copies, range->key, bytes, range->offset);
    for (size_t i = 0; copy && i < count; i++)
        copy_remember(copy, misses[i].extent);
    copy_release(copy);
}

/* Checks the misses that one fetched range covers, and hands out their bytes. */
static bool deliver(GbCache *cache, const GbStoreRead *range, bool absent, const Miss *misses,
                    size_t count, GbError *error)
{
    bool whole = true;
    for (const Miss *miss = misses; miss < misses + count; miss++) {
        const char *data = range->into + (miss->extent.offset - range->offset);
        if (absent || !matches(data, miss->extent, miss->self_checking)) {
            if (!miss->failed)
                return damaged(miss->key, miss->extent, error);
            *miss->failed = true;
            whole = false;
        } else if (miss->into) {
            memcpy(miss->into, data, miss->extent.length);
        }
    }

    if (whole && cache->copies)
        keep(cache, range, misses, count);
    return true;
}

/* Fetches as many of the sorted misses, from *next on, as make one wave. */
static bool fetch_wave(Lookup *lookup, GbArena *arena, size_t *next, GbError *error)
{
    Miss *misses = lookup->misses.items;
    GB_ARRAY(GbStoreRead) ranges = {0};
    size_t end = *next;
    for (uint64_t bytes = 0; end < lookup->misses.count && bytes < WAVE_BYTES;) {
        const Miss *first = &misses[end];
        GbStoreRead range = {first->key, first->extent.offset, first->extent.length, NULL};
        while (end < lookup->misses.count && join(&range, &misses[end]))
            misses[end++].range = ranges.count;

        range.into = arena_alloc(arena, range.length, 1);
        ARRAY_PUSH(arena, &ranges, range);
        bytes += range.length;
    }

    bool *absent = misses->failed ? ARENA_ARRAY(arena, bool, ranges.count) : NULL;
    if (!store_read_optional(lookup->cache->store, ranges.items, ranges.count, absent, lookup->io,
                             error))
        return false;

    for (size_t i = 0; i < ranges.count; i++) {
        size_t first = *next;
        while (*next < end && misses[*next].range == i)
            ++*next;
        if (!deliver(lookup->cache, &ranges.items[i], absent && absent[i], &misses[first],
                     *next - first, error))
            return false;
    }
    return true;
}

static bool fetch_misses(Lookup *lookup, GbError *error)
{
    qsort(lookup->misses.items, lookup->misses.count, sizeof(Miss), compare_by_place);

    GbArena *arena = arena_create();
    bool fetched = true;
    for (size_t next = 0; fetched && next < lookup->misses.count;) {
        arena_reset(arena);
        fetched = fetch_wave(lookup, arena, &next, error);
    }
    arena_destroy(arena);
    return fetched;
}

static bool finish(Lookup *lookup, GbError *error)
{
    copy_release(lookup->copy);
    lookup->io->extents_fetched += lookup->misses.count;
    bool fetched = lookup->misses.count == 0 || fetch_misses(lookup, error);
    arena_destroy(lookup->scratch);
    return fetched;
}

static bool read_copy(GbCopy *copy, char *into, const GbCacheRead *read)
{
    return copy && copy_read(copy, into, read->extent) &&
           matches(into, read->extent, read->self_checking);
}

static void look_up(Lookup *lookup, GbArena *arena, GbCacheRead *read, bool optional)
{
    char *into = arena_alloc(arena, read->extent.length, 1);
    read->bytes = (GbBytes){into, read->extent.length};
    lookup->io->bytes_read += read->extent.length;
    lookup->io->extents_read++;
    if (read->extent.length == 0 || read_copy(copy_of(lookup, read->key), into, read))
        return;

    Miss miss = {read->key, read->extent,       into, optional ? &read->failed : NULL,
                 0,         read->self_checking};
    ARRAY_PUSH(scratch_of(lookup), &lookup->misses, miss);
}

bool cache_read(GbCache *cache, GbArena *arena, GbCacheRead *reads, size_t count, GbIo *io,
                GbError *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!is_possible(reads[i].extent))
            return damaged(reads[i].key, reads[i].extent, error);
    }

    Lookup lookup = {.cache = cache, .io = io};
    for (size_t i = 0; i < count; i++)
        look_up(&lookup, arena, &reads[i], false);
    return finish(&lookup, error);
}

bool cache_read_optional(GbCache *cache, GbArena *arena, GbCacheRead *reads, size_t count, GbIo *io,
                         GbError *error)
{
    Lookup lookup = {.cache = cache, .io = io};
    for (size_t i = 0; i < count; i++) {
        reads[i].failed = !is_possible(reads[i].extent);
        if (!reads[i].failed)
            look_up(&lookup, arena, &reads[i], true);
    }
    if (!finish(&lookup, error))
        return false;

    for (size_t i = 0; i < count; i++) {
        if (reads[i].failed)
            reads[i].bytes = bytes_of("");
    }
    return true;
}

/* `probe` is room for checking an extent that an earlier process may have cached. */
static bool is_cached(Lookup *lookup, const GbCacheRead *read, GbBuffer *probe)
{
    GbCopy *copy = copy_of(lookup, read->key);
    if (!copy)
        return false;
    if (copy_remembers(copy, read->extent))
        return true;

    probe->arena = scratch_of(lookup);
    if (!read_copy(copy, buffer_reserve(probe, read->extent.length), read))
        return false;
    copy_remember(copy, read->extent);
    return true;
}

bool cache_prefetch(GbCache *cache, const GbCacheRead *reads, size_t count, GbIo *io,
                    GbError *error)
{
    Lookup lookup = {.cache = cache, .io = io};
    GbBuffer probe = {0};

    /* More would evict the first extents before they are read. */
    uint64_t room = cache->capacity / 2;
    for (const GbCacheRead *read = reads; read < reads + count && !io->canceled; read++) {
        if (read->extent.length > room || !is_possible(read->extent))
            break;
        room -= read->extent.length;
        if (read->extent.length > 0 && !is_cached(&lookup, read, &probe))
            ARRAY_PUSH(scratch_of(&lookup), &lookup.misses,
                       (Miss){.key = read->key,
                              .extent = read->extent,
                              .self_checking = read->self_checking});
    }
    return finish(&lookup, error) && io_check(io, error);
}
