#include "store/copies.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/disk.h"
#include "common/intern.h"
#include "common/log.h"

enum {
    BUCKET_COUNT = 1 << 14,
    /* Half of the usual limit on a process's descriptors. */
    OPEN_LIMIT = 512,
    REMEMBERED_LIMIT = 1 << 14,
    DISK_BLOCK = 4096,
    STAT_BLOCK = 512,
    HEX_DIGITS = 16,
};

/* KEY_HASH-SERIAL. The serial keeps a new copy apart from an evicted one that is still held. */
#define NAME_FORMAT "%016" PRIx64 "-%016" PRIx64

typedef struct {
    char text[(2 * HEX_DIGITS) + 2];
} Name;

struct GbCopy {
    GbCopies *copies;
    uint64_t key_hash; /* keys that collide share a copy, which checksums make harmless */
    Name name;
    uint64_t bytes;
    size_t holds;
    bool evicted;
    bool is_kept;             /* only within copies_keep_only */
    int descriptor;           /* -1 while closed */
    int64_t touched;          /* the file's time, which keeps the order of use over a restart */
    GbInternTable remembered; /* has an arena of its own, only while the copy is open */
    LIST_ENTRY(GbCopy) in_bucket;
    TAILQ_ENTRY(GbCopy) by_use;
    TAILQ_ENTRY(GbCopy) among_idle;
};

LIST_HEAD(Bucket, GbCopy);

struct GbCopies {
    GbArena *arena;
    const char *path;
    DIR *listing;
    int folder; /* the listing's descriptor */
    uint64_t capacity;
    _Atomic int64_t last_warning;

    pthread_mutex_t lock;
    uint64_t bytes;
    uint64_t last_serial;
    size_t open_count;
    TAILQ_HEAD(, GbCopy) oldest_first;
    TAILQ_HEAD(, GbCopy) idle;  /* open, but not held */
    TAILQ_HEAD(, GbCopy) trash; /* evicted and not held: to be removed outside the lock */
    TAILQ_HEAD(, GbCopy) spare;
    struct Bucket buckets[BUCKET_COUNT];
};

static GbCopy *find(GbCopies *copies, uint64_t key_hash)
{
    GbCopy *copy = LIST_FIRST(&copies->buckets[key_hash % BUCKET_COUNT]);
    while (copy && copy->key_hash != key_hash)
        copy = LIST_NEXT(copy, in_bucket);
    return copy;
}

static GbCopy *add(GbCopies *copies, uint64_t key_hash, uint64_t serial)
{
    GbCopy *copy = TAILQ_FIRST(&copies->spare);
    if (copy)
        TAILQ_REMOVE(&copies->spare, copy, by_use);
    else
        copy = ARENA_NEW(copies->arena, GbCopy);

    *copy = (GbCopy){.copies = copies, .key_hash = key_hash, .descriptor = -1};
    snprintf(copy->name.text, sizeof(copy->name.text), NAME_FORMAT, key_hash, serial);
    copies->last_serial = GB_MAX(copies->last_serial, serial);
    LIST_INSERT_HEAD(&copies->buckets[key_hash % BUCKET_COUNT], copy, in_bucket);
    TAILQ_INSERT_TAIL(&copies->oldest_first, copy, by_use);
    return copy;
}

static void set_bytes(GbCopy *copy, uint64_t bytes)
{
    if (!copy->evicted)
        copy->copies->bytes += bytes - copy->bytes;
    copy->bytes = bytes;
}

static void evict(GbCopies *copies, GbCopy *copy)
{
    set_bytes(copy, 0);
    copy->evicted = true;
    LIST_REMOVE(copy, in_bucket);
    TAILQ_REMOVE(&copies->oldest_first, copy, by_use);
    if (copy->holds > 0)
        return;

    if (copy->descriptor >= 0)
        TAILQ_REMOVE(&copies->idle, copy, among_idle);
    TAILQ_INSERT_TAIL(&copies->trash, copy, by_use);
}

/* Returns the descriptor, if any, for the caller to close outside the lock. */
static int detach_descriptor(GbCopy *copy)
{
    int descriptor = copy->descriptor;
    copy->copies->open_count -= descriptor >= 0;
    copy->descriptor = -1;
    arena_destroy(copy->remembered.arena);
    copy->remembered = (GbInternTable){0};
    return descriptor;
}

/* Enforces both bounds and unlocks. The lock is let go for each call to the disk. */
static void tidy_and_unlock(GbCopies *copies)
{
    while (copies->bytes > copies->capacity)
        evict(copies, TAILQ_FIRST(&copies->oldest_first));

    for (;;) {
        GbCopy *copy = TAILQ_FIRST(&copies->trash);
        if (copy) {
            TAILQ_REMOVE(&copies->trash, copy, by_use);
            TAILQ_INSERT_TAIL(&copies->spare, copy, by_use);
        } else if (copies->open_count > OPEN_LIMIT && !TAILQ_EMPTY(&copies->idle)) {
            copy = TAILQ_FIRST(&copies->idle);
            TAILQ_REMOVE(&copies->idle, copy, among_idle);
        } else {
            break;
        }

        int descriptor = detach_descriptor(copy);
        bool evicted = copy->evicted;
        Name name = copy->name;
        pthread_mutex_unlock(&copies->lock);
        if (descriptor >= 0)
            close(descriptor);
        if (evicted)
            unlinkat(copies->folder, name.text, 0);
        pthread_mutex_lock(&copies->lock);
    }
    pthread_mutex_unlock(&copies->lock);
}

static bool open_file(GbCopy *copy)
{
    GbCopies *copies = copy->copies;
    int descriptor = openat(copies->folder, copy->name.text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return false;

    pthread_mutex_lock(&copies->lock);
    bool first = copy->descriptor < 0;
    if (first) {
        copy->descriptor = descriptor;
        copies->open_count++;
    }
    pthread_mutex_unlock(&copies->lock);
    if (!first)
        close(descriptor);
    return true;
}

/* Called with the lock, which it lets go. */
static GbCopy *hold_and_unlock(GbCopies *copies, GbCopy *copy, uint64_t more_bytes)
{
    bool is_open = copy->descriptor >= 0;
    if (copy->holds++ == 0 && is_open)
        TAILQ_REMOVE(&copies->idle, copy, among_idle);
    TAILQ_REMOVE(&copies->oldest_first, copy, by_use);
    TAILQ_INSERT_TAIL(&copies->oldest_first, copy, by_use);
    set_bytes(copy, copy->bytes + more_bytes);

    int64_t now = clock_now();
    bool is_stale = now - copy->touched > GB_MINUTE;
    if (is_stale)
        copy->touched = now;
    tidy_and_unlock(copies);

    if (!is_open && !open_file(copy)) {
        copy_release(copy);
        return NULL;
    }
    if (is_stale)
        futimens(copy->descriptor, NULL);
    return copy;
}

GbCopy *copies_hold(GbCopies *copies, const char *key)
{
    uint64_t key_hash = hash64(bytes_of(key));
    pthread_mutex_lock(&copies->lock);
    GbCopy *copy = find(copies, key_hash);
    if (copy)
        return hold_and_unlock(copies, copy, 0);

    pthread_mutex_unlock(&copies->lock);
    return NULL;
}

void copies_keep_only(GbCopies *copies, const GbBytes *keys, size_t count)
{
    pthread_mutex_lock(&copies->lock);
    for (size_t i = 0; i < count; i++) {
        GbCopy *copy = find(copies, hash64(keys[i]));
        if (copy)
            copy->is_kept = true;
    }

    GbCopy *next = NULL;
    for (GbCopy *copy = TAILQ_FIRST(&copies->oldest_first); copy; copy = next) {
        next = TAILQ_NEXT(copy, by_use);
        if (!copy->is_kept)
            evict(copies, copy);
        copy->is_kept = false;
    }
    tidy_and_unlock(copies);
}

void copy_release(GbCopy *copy)
{
    if (!copy)
        return;

    GbCopies *copies = copy->copies;
    pthread_mutex_lock(&copies->lock);
    if (--copy->holds == 0) {
        if (copy->evicted)
            TAILQ_INSERT_TAIL(&copies->trash, copy, by_use);
        else if (copy->descriptor >= 0)
            TAILQ_INSERT_TAIL(&copies->idle, copy, among_idle);
    }
    tidy_and_unlock(copies);
}

static void warn_of_disk(GbCopies *copies)
{
    GbError error = {0};
    error_fill_from_errno(&error, "cannot write to the cache in %s", copies->path);

    int64_t now = clock_now();
    if (now - copies->last_warning > GB_MINUTE) {
        copies->last_warning = now;
        log_failure(&error, "reading from the store without keeping a copy");
    }
}

static uint64_t bytes_on_disk(const struct stat *status)
{
    /* An empty file counts too, so that the number of files is bounded. */
    return GB_MAX((uint64_t)status->st_blocks * STAT_BLOCK, (uint64_t)DISK_BLOCK);
}

GbCopy *copies_write(GbCopies *copies, const char *key, GbBytes bytes, uint64_t offset)
{
    /* Room is made for the worst case first, so the bound holds during the write too. */
    uint64_t room = bytes.length + (2 * (uint64_t)DISK_BLOCK);
    if (room > copies->capacity)
        return NULL;

    uint64_t key_hash = hash64(bytes_of(key));
    pthread_mutex_lock(&copies->lock);
    GbCopy *copy = find(copies, key_hash);
    if (copy && copy->bytes + room > copies->capacity) {
        /* An object larger than the whole cache starts afresh. */
        evict(copies, copy);
        copy = NULL;
    }
    if (!copy)
        copy = add(copies, key_hash, copies->last_serial + 1);
    copy = hold_and_unlock(copies, copy, room);

    bool written = copy && disk_write_at(copy->descriptor, bytes, offset);
    if (!written)
        warn_of_disk(copies);

    struct stat status;
    if (copy && fstat(copy->descriptor, &status) == 0) {
        pthread_mutex_lock(&copies->lock);
        set_bytes(copy, bytes_on_disk(&status));
        tidy_and_unlock(copies);
    }
    if (written)
        return copy;

    copy_release(copy);
    return NULL;
}

bool copy_read(const GbCopy *copy, char *into, GbExtent extent)
{
    return disk_read_at(copy->descriptor, into, extent.length, extent.offset);
}

void copy_remember(GbCopy *copy, GbExtent extent)
{
    GbInternTable *remembered = &copy->remembered;
    pthread_mutex_lock(&copy->copies->lock);
    if (!remembered->arena || remembered->strings.count >= REMEMBERED_LIMIT) {
        arena_destroy(remembered->arena);
        *remembered = (GbInternTable){.arena = arena_create()};
    }
    intern_add(remembered, (GbBytes){(const char *)&extent, sizeof(extent)});
    pthread_mutex_unlock(&copy->copies->lock);
}

bool copy_remembers(GbCopy *copy, GbExtent extent)
{
    pthread_mutex_lock(&copy->copies->lock);
    uint32_t found =
        intern_find(&copy->remembered, (GbBytes){(const char *)&extent, sizeof(extent)});
    pthread_mutex_unlock(&copy->copies->lock);
    return found != GB_NOT_INTERNED;
}

typedef struct {
    uint64_t key_hash;
    uint64_t serial;
    uint64_t bytes;
    int64_t touched;
} Found;

/* False for a file that is not a copy, which is left alone. */
static bool identify(int folder, const char *name, Found *found)
{
    Name expected;
    if (strlen(name) != sizeof(expected.text) - 1)
        return false;

    found->key_hash = strtoull(name, NULL, HEX_DIGITS);
    found->serial = strtoull(name + HEX_DIGITS + 1, NULL, HEX_DIGITS);
    snprintf(expected.text, sizeof(expected.text), NAME_FORMAT, found->key_hash, found->serial);

    struct stat status;
    if (strcmp(name, expected.text) != 0 || fstatat(folder, name, &status, 0) != 0)
        return false;
    found->bytes = bytes_on_disk(&status);
    found->touched = (status.st_mtim.tv_sec * GB_SECOND) + (status.st_mtim.tv_nsec / 1000);
    return true;
}

static int compare_by_use(const void *left, const void *right)
{
    const Found *a = left;
    const Found *b = right;
    return a->touched != b->touched ? GB_COMPARE(a->touched, b->touched)
                                    : GB_COMPARE(a->serial, b->serial);
}

static void take_up_files(GbCopies *copies)
{
    GbArena *scratch = arena_create();
    GB_ARRAY(Found) files = {0};
    for (struct dirent *entry = readdir(copies->listing); entry; entry = readdir(copies->listing)) {
        Found found;
        if (identify(copies->folder, entry->d_name, &found))
            ARRAY_PUSH(scratch, &files, found);
    }
    if (files.count > 0)
        qsort(files.items, files.count, sizeof(Found), compare_by_use);

    pthread_mutex_lock(&copies->lock);
    for (size_t i = 0; i < files.count; i++) {
        const Found *found = &files.items[i];
        GbCopy *earlier = find(copies, found->key_hash);
        if (earlier)
            evict(copies, earlier);
        set_bytes(add(copies, found->key_hash, found->serial), found->bytes);
    }
    tidy_and_unlock(copies);
    arena_destroy(scratch);
}

GbCopies *copies_open(const char *folder, uint64_t capacity_bytes, GbError *error)
{
    DIR *opened = disk_make_folders(folder, 0700) ? opendir(folder) : NULL;
    if (!opened) {
        error_fill_from_errno(error, "cannot open the cache in %s", folder);
        return NULL;
    }

    GbArena *arena = arena_create();
    GbCopies *copies = ARENA_NEW(arena, GbCopies);
    copies->arena = arena;
    copies->path = arena_strdup(arena, folder);
    copies->listing = opened;
    copies->folder = dirfd(opened);
    copies->capacity = capacity_bytes;
    pthread_mutex_init(&copies->lock, NULL);
    TAILQ_INIT(&copies->oldest_first);
    TAILQ_INIT(&copies->idle);
    TAILQ_INIT(&copies->trash);
    TAILQ_INIT(&copies->spare);

    take_up_files(copies);
    return copies;
}

void copies_close(GbCopies *copies)
{
    for (GbCopy *copy = TAILQ_FIRST(&copies->idle); copy; copy = TAILQ_NEXT(copy, among_idle))
        close(detach_descriptor(copy));

    closedir(copies->listing);
    pthread_mutex_destroy(&copies->lock);
    arena_destroy(copies->arena);
}
