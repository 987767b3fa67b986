#include "executor/warm.h"

#include <pthread.h>

#include "catalog/databases.h"
#include "catalog/warming.h"
#include "common/clock.h"
#include "common/log.h"
#include "common/priority.h"
#include "common/shutdown.h"
#include "segment/index.h"

#define LOOK_INTERVAL (2 * GB_SECOND)

/* Queries may have evicted it since. */
#define REFRESH_INTERVAL GB_MINUTE

enum {
    CACHE_SHARE_DIVISOR = 4,
};

struct GbWarmer {
    GbCache *cache;
    GbCatalogSet catalogs;
    GbIo io;
    pthread_t thread;
};

/* With one catalog. */
typedef struct {
    GbCatalog *catalog;
    int64_t revision;
    int64_t warmed_at;
} Watch;

static void *start_watch(void *context, const GbServedCatalog *served)
{
    (void)context;
    Watch *watch = ARENA_NEW(served->arena, Watch);
    watch->catalog = catalog_open(served->login, "gobble warmer");
    return watch;
}

static void stop_watch(void *watch)
{
    catalog_close(((Watch *)watch)->catalog);
}

static bool warm_segment(GbWarmer *warmer, GbArena *arena, const GbWarmSegment *segment,
                         int64_t *room, GbError *error)
{
    GbCacheRead read = {.key = segment->key, .extent = segment->index};
    if (!cache_read(warmer->cache, arena, &read, 1, &warmer->io, error))
        return false;

    const GbSegmentIndex *index = segment_index_decode(arena, read.key, read.bytes, error);
    if (!index)
        return false;

    GbCacheReadList chunks = {0};
    for (size_t block = 0; block < segment_block_count(index); block++)
        segment_list_chunks(arena, index, block, segment->fields.items, segment->fields.count,
                            &chunks);

    *room -= (int64_t)segment->index.length;
    for (size_t i = 0; i < chunks.count; i++)
        *room -= (int64_t)chunks.items[i].extent.length;
    return *room < 0 ||
           cache_prefetch(warmer->cache, chunks.items, chunks.count, &warmer->io, error);
}

static bool warm_segments(GbWarmer *warmer, const GbWarmSegments *segments, GbError *error)
{
    uint64_t shares = CACHE_SHARE_DIVISOR * warmer->catalogs.served.count;
    int64_t room = (int64_t)(cache_capacity(warmer->cache) / shares);
    GbArena *scratch = arena_create();

    /* An object that is gone or damaged is for a query to report. */
    bool goes_on = true;
    for (size_t i = 0; goes_on && room > 0 && i < segments->count; i++) {
        arena_reset(scratch);
        goes_on = warm_segment(warmer, scratch, &segments->items[i], &room, error) ||
                  error_means_absent(error);
    }
    arena_destroy(scratch);
    return goes_on;
}

/* A catalog that cannot be reached is for the lease to report. */
static void look(GbWarmer *warmer, GbArena *arena, Watch *watch)
{
    GbError error;
    int64_t revision = 0;
    if (!catalog_warm_revision(watch->catalog, arena, &revision, &error) || revision == 0)
        return;
    if (revision == watch->revision && clock_monotonic() - watch->warmed_at < REFRESH_INTERVAL)
        return;

    GbWarmSegments segments = {0};
    if (!catalog_segments_to_warm(watch->catalog, arena, &segments, &error))
        return;
    if (!warm_segments(warmer, &segments, &error) && !warmer->io.canceled)
        log_failure(&error, "cannot keep the cache warm");

    watch->revision = revision;
    watch->warmed_at = clock_monotonic();
}

static bool look_until_shutdown(void *context, GbError *error)
{
    GbWarmer *warmer = context;
    GbCatalogSet *catalogs = &warmer->catalogs;
    catalog_set_open(catalogs);

    while (!shutdown_wait(LOOK_INTERVAL)) {
        GbArena *arena = arena_create();
        catalog_set_follow(catalogs, ((Watch *)catalogs->served.items[0].work)->catalog, error);
        for (size_t i = 0; i < catalogs->served.count; i++)
            look(warmer, arena, catalogs->served.items[i].work);
        arena_destroy(arena);
    }

    catalog_set_close(catalogs);
    return true;
}

static void *run(void *warmer)
{
    GbError ignored;
    priority_run(true, look_until_shutdown, warmer, &ignored);
    return NULL;
}

GbWarmer *warmer_start(GbArena *arena, const char *login, GbCache *cache)
{
    GbWarmer *warmer = ARENA_NEW(arena, GbWarmer);
    warmer->cache = cache;
    warmer->catalogs = (GbCatalogSet){.login = login, .start = start_watch, .stop = stop_watch};
    if (pthread_create(&warmer->thread, NULL, run, warmer) != 0)
        arena_exhausted(0);
    return warmer;
}

void warmer_stop(GbWarmer *warmer)
{
    warmer->io.canceled = true;
    pthread_join(warmer->thread, NULL);
}
