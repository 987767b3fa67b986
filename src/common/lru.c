#include "common/lru.h"

#include <pthread.h>
#include <sys/queue.h>

#include "common/hash.h"

enum {
    BUCKET_COUNT = 1 << 16,
};

struct GbLruEntry {
    GbLru *lru;
    GbArena *arena;
    GbBytes key;
    const void *value;
    size_t holds; /* the cache's own counts as one */
    LIST_ENTRY(GbLruEntry) in_bucket;
    TAILQ_ENTRY(GbLruEntry) by_use;
};

LIST_HEAD(Bucket, GbLruEntry);

struct GbLru {
    GbArena *arena;
    pthread_mutex_t lock;
    size_t capacity;
    size_t size;
    TAILQ_HEAD(, GbLruEntry) oldest_first;
    struct Bucket buckets[BUCKET_COUNT];
};

GbLru *lru_create(size_t capacity_bytes)
{
    GbArena *arena = arena_create();
    GbLru *lru = ARENA_NEW(arena, GbLru);
    lru->arena = arena;
    lru->capacity = capacity_bytes;
    pthread_mutex_init(&lru->lock, NULL);
    TAILQ_INIT(&lru->oldest_first);
    return lru;
}

static void drop_hold(GbLruEntry *entry)
{
    if (--entry->holds == 0)
        arena_destroy(entry->arena);
}

static void evict_down_to(GbLru *lru, size_t size)
{
    while (lru->size > size) {
        GbLruEntry *entry = TAILQ_FIRST(&lru->oldest_first);
        TAILQ_REMOVE(&lru->oldest_first, entry, by_use);
        LIST_REMOVE(entry, in_bucket);
        lru->size -= arena_size(entry->arena);
        drop_hold(entry);
    }
}

void lru_destroy(GbLru *lru)
{
    evict_down_to(lru, 0);
    pthread_mutex_destroy(&lru->lock);
    arena_destroy(lru->arena);
}

void lru_clear(GbLru *lru)
{
    pthread_mutex_lock(&lru->lock);
    evict_down_to(lru, 0);
    pthread_mutex_unlock(&lru->lock);
}

static struct Bucket *bucket_of(GbLru *lru, GbBytes key)
{
    return &lru->buckets[hash64(key) % BUCKET_COUNT];
}

static GbLruEntry *find_and_hold(GbLru *lru, GbBytes key)
{
    GbLruEntry *entry = LIST_FIRST(bucket_of(lru, key));
    while (entry && !bytes_equal(entry->key, key))
        entry = LIST_NEXT(entry, in_bucket);
    if (!entry)
        return NULL;

    TAILQ_REMOVE(&lru->oldest_first, entry, by_use);
    TAILQ_INSERT_TAIL(&lru->oldest_first, entry, by_use);
    entry->holds++;
    return entry;
}

GbLruEntry *lru_find(GbLru *lru, GbBytes key)
{
    pthread_mutex_lock(&lru->lock);
    GbLruEntry *entry = find_and_hold(lru, key);
    pthread_mutex_unlock(&lru->lock);
    return entry;
}

GbLruEntry *lru_insert(GbLru *lru, GbBytes key, GbArena *arena, const void *value)
{
    GbLruEntry *added = ARENA_NEW(arena, GbLruEntry);
    *added = (GbLruEntry){
        .lru = lru,
        .arena = arena,
        .key = arena_copy(arena, key),
        .value = value,
        .holds = 2,
    };

    pthread_mutex_lock(&lru->lock);
    GbLruEntry *earlier = find_and_hold(lru, key);
    if (!earlier) {
        LIST_INSERT_HEAD(bucket_of(lru, key), added, in_bucket);
        TAILQ_INSERT_TAIL(&lru->oldest_first, added, by_use);
        lru->size += arena_size(arena);
        evict_down_to(lru, lru->capacity);
    }
    pthread_mutex_unlock(&lru->lock);

    if (!earlier)
        return added;
    arena_destroy(arena);
    return earlier;
}

GbLruEntry *lru_hold(GbLruEntry *entry)
{
    pthread_mutex_lock(&entry->lru->lock);
    entry->holds++;
    pthread_mutex_unlock(&entry->lru->lock);
    return entry;
}

const void *lru_value(const GbLruEntry *entry)
{
    return entry->value;
}

void lru_release(GbLruEntry *entry)
{
    if (!entry)
        return;

    GbLru *lru = entry->lru;
    pthread_mutex_lock(&lru->lock);
    drop_hold(entry);
    pthread_mutex_unlock(&lru->lock);
}
