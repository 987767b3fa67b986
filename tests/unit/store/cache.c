#include "scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/limits.h"
#include "common/random.h"
#include "store/cache.h"

typedef struct {
    const char *key;
    GbBytes content;
} Object;

typedef struct {
    const Scratch *scratch;
    GbStore *store;
    GbCache *cache;
} Rig;

static void restart(Rig *rig, uint64_t capacity)
{
    GbError error;
    cache_close(rig->cache);
    rig->cache = cache_open(rig->store, scratch_path(rig->scratch, "cache"), capacity, &error);
    assert_done(rig->cache != NULL, &error);
}

static Rig start(void **state, uint64_t capacity)
{
    GbError error;
    Rig rig = {*state, store_open(scratch_path(*state, "store"), &error), NULL};
    restart(&rig, capacity);
    return rig;
}

static void finish(const Rig *rig)
{
    cache_close(rig->cache);
    store_close(rig->store);
}

static Object put(const Rig *rig, const char *key, size_t length)
{
    GbError error;
    Object object = {key, scratch_content(rig->scratch, length, hash64(bytes_of(key)))};
    assert_done(store_put(rig->store, key, object.content, &(GbIo){0}, &error), &error);
    return object;
}

static GbCacheRead part(Object object, size_t offset, size_t length)
{
    uint64_t checksum = hash64((GbBytes){object.content.data + offset, length});
    return (GbCacheRead){.key = object.key, .extent = {offset, length, checksum}};
}

/* Checks the bytes, and returns the requests that they took. */
static uint64_t read_all(const Rig *rig, GbCacheRead *reads, size_t count)
{
    GbError error;
    GbIo io = {0};
    assert_done(cache_read(rig->cache, rig->scratch->arena, reads, count, &io, &error), &error);

    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(hash64(reads[i].bytes), reads[i].extent.checksum);
        bytes += reads[i].extent.length;
    }
    assert_int_equal(io.bytes_read, bytes);
    return io.requests;
}

static uint64_t read_part(const Rig *rig, Object object, size_t offset, size_t length)
{
    GbCacheRead read = part(object, offset, length);
    return read_all(rig, &read, 1);
}

static uint64_t read_whole(const Rig *rig, Object object)
{
    return read_part(rig, object, 0, object.content.length);
}

/* The bytes that the cache's files take; optionally damages each one's first byte. */
static uint64_t visit_copies(const Rig *rig, bool damage)
{
    uint64_t bytes = 0;
    DIR *folder = opendir(scratch_path(rig->scratch, "cache"));
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *name = arena_printf(rig->scratch->arena, "cache/%s", entry->d_name);
        int file = open(scratch_path(rig->scratch, name), O_WRONLY);
        struct stat status;
        if (file < 0 || fstat(file, &status) != 0)
            continue;
        bytes += (uint64_t)status.st_blocks * 512;
        if (damage)
            assert_int_equal(write(file, "damage", 6), 6);
        close(file);
    }
    if (folder)
        closedir(folder);
    return bytes;
}

static void joins_neighbours_and_fetches_nothing_twice(void **state)
{
    Rig rig = start(state, 64 * GB_MIB);
    Object a = put(&rig, "t/a", GB_MIB);
    Object b = put(&rig, "t/b", 1000);
    GbCacheRead reads[] = {
        part(a, 900000, 10), part(b, 10, 100), part(a, 2000, 500), part(a, 0, 1000),
        part(a, 500, 100),   part(a, 0, 1000), part(b, 1000, 0),
    };

    assert_int_equal(read_all(&rig, reads, COUNT_OF(reads)), 3);
    assert_int_equal(read_all(&rig, reads, COUNT_OF(reads)), 0);
    assert_uint_in_range(visit_copies(&rig, false), 1, 64 * GB_KIB);

    restart(&rig, 64 * GB_MIB);
    assert_int_equal(read_all(&rig, reads, COUNT_OF(reads)), 0);
    assert_int_equal(read_part(&rig, a, 500000, 10), 1);
    finish(&rig);
}

static void a_damaged_copy_is_fetched_again(void **state)
{
    Rig rig = start(state, GB_MIB);
    Object object = put(&rig, "a", 1000);
    assert_int_equal(read_whole(&rig, object), 1);

    visit_copies(&rig, true);
    assert_int_equal(read_whole(&rig, object), 1);
    assert_int_equal(read_whole(&rig, object), 0);
    finish(&rig);
}

static void damage_in_the_store_fails_only_required_reads(void **state)
{
    Rig rig = start(state, GB_MIB);
    Object object = put(&rig, "t/a", 200000);
    GbCacheRead reads[] = {
        {.key = "t/a", .extent = {0, 10, 1}},
        {.key = "t/a", .extent = {199999, 10, 1}},
        {.key = "t/a", .extent = {0, UINT64_MAX, 1}},
        {.key = "t/gone", .extent = {0, 10, 1}},
        part(object, 10, 10),
    };
    GbArena *arena = rig.scratch->arena;
    GbIo io = {0};
    GbError error;

    for (size_t i = 0; i < 4; i++) {
        assert_failed(cache_read(rig.cache, arena, &reads[i], 1, &io, &error), &error,
                      i < 3 ? GB_ERROR_CORRUPT : GB_ERROR_NOT_FOUND, reads[i].key);
    }

    assert_done(cache_read_optional(rig.cache, arena, reads, 5, &io, &error), &error);
    for (size_t i = 0; i < 5; i++)
        assert_int_equal(reads[i].failed, i < 4);
    assert_memory_equal(reads[4].bytes.data, object.content.data + 10, 10);
    finish(&rig);
}

static void evicts_the_least_recently_used(void **state)
{
    Rig rig = start(state, 250 * GB_KIB);
    Object a = put(&rig, "a", 100 * GB_KIB);
    Object b = put(&rig, "b", 100 * GB_KIB);
    Object c = put(&rig, "c", 100 * GB_KIB);
    read_whole(&rig, a);
    read_whole(&rig, b);
    read_whole(&rig, a);
    read_whole(&rig, c);

    assert_uint_in_range(visit_copies(&rig, false), 200 * GB_KIB, 250 * GB_KIB);
    assert_int_equal(read_whole(&rig, a) + read_whole(&rig, c), 0);
    assert_int_equal(read_whole(&rig, b), 1);

    restart(&rig, 150 * GB_KIB);
    assert_uint_in_range(visit_copies(&rig, false), 100 * GB_KIB, 150 * GB_KIB);
    assert_int_equal(read_whole(&rig, b), 0);
    finish(&rig);
}

static void an_object_larger_than_the_cache_stays_within_it(void **state)
{
    Rig rig = start(state, 256 * GB_KIB);
    Object object = put(&rig, "large", GB_MIB);
    for (size_t offset = 0; offset < GB_MIB; offset += 64 * GB_KIB) {
        assert_int_equal(read_part(&rig, object, offset, 64 * GB_KIB), 1);
        assert_int_equal(read_part(&rig, object, offset, 64 * GB_KIB), 0);
        assert_uint_in_range(visit_copies(&rig, false), 1, 256 * GB_KIB);
    }

    assert_int_equal(read_whole(&rig, object), 1);
    assert_uint_in_range(visit_copies(&rig, false), 1, 256 * GB_KIB);
    finish(&rig);
}

static void prefetching_counts_no_bytes_and_spares_the_read_its_request(void **state)
{
    Rig rig = start(state, GB_MIB);
    GbCacheRead read = part(put(&rig, "a", 1000), 100, 200);
    GbIo io = {0};
    GbError error;

    for (int round = 0; round < 3; round++) {
        if (round == 2)
            restart(&rig, GB_MIB);
        assert_done(cache_prefetch(rig.cache, &read, 1, &io, &error), &error);
        assert_int_equal(io.requests, 1);
    }
    assert_int_equal(io.bytes_read, 0);
    assert_int_equal(read_all(&rig, &read, 1), 0);
    finish(&rig);
}

static void a_disk_that_takes_no_writes_fails_no_read(void **state)
{
    Rig rig = start(state, GB_MIB);
    GbCacheRead read = part(put(&rig, "a", 200000), 150000, 1000);
    GbIo io = {0};
    GbError error;

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, usual.rlim_max});
    bool done = cache_read(rig.cache, rig.scratch->arena, &read, 1, &io, &error);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_done(done, &error);
    assert_int_equal(hash64(read.bytes), read.extent.checksum);
    assert_int_equal(read_all(&rig, &read, 1), 1);
    assert_int_equal(read_all(&rig, &read, 1), 0);
    finish(&rig);
}

enum {
    OBJECT_COUNT = 700,
    OBJECT_SIZE = 4000,
};

typedef struct {
    GbCache *cache;
    const Object *objects;
    GbRandom random;
    size_t wrong;
} Reader;

static void *read_at_random(void *argument)
{
    Reader *reader = argument;
    GbArena *arena = arena_create();
    for (int round = 0; round < 2000; round++) {
        Object object = reader->objects[random_below(&reader->random, OBJECT_COUNT)];
        GbCacheRead read = part(object, random_below(&reader->random, OBJECT_SIZE - 100), 100);
        GbIo io = {0};
        GbError error;
        reader->wrong +=
            !cache_prefetch(reader->cache, &read, 1, &io, &error) ||
            !cache_read(reader->cache, arena, &read, 1, &io, &error) ||
            memcmp(read.bytes.data, object.content.data + read.extent.offset, 100) != 0;
    }
    arena_destroy(arena);
    return NULL;
}

static void threads_share_it_within_both_bounds(void **state)
{
    uint64_t capacity = 4 * GB_KIB * 600;
    Rig rig = start(state, capacity);
    Object objects[OBJECT_COUNT] = {put(&rig, "0", OBJECT_SIZE)};
    for (int i = 1; i < OBJECT_COUNT; i++) {
        objects[i] = (Object){arena_printf(rig.scratch->arena, "%d", i), objects[0].content};
        const char *path = arena_printf(rig.scratch->arena, "%s/store/%d", rig.scratch->folder, i);
        assert_int_equal(symlink("0", path), 0);
    }

    Reader readers[4];
    pthread_t threads[COUNT_OF(readers)];
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        readers[i] = (Reader){rig.cache, objects, {i}, 0};
        pthread_create(&threads[i], NULL, read_at_random, &readers[i]);
    }
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(readers[i].wrong, 0);
    }

    int open_descriptors = 0;
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        open_descriptors += fcntl(descriptor, F_GETFD) >= 0;
    assert_uint_in_range(open_descriptors, 500, 540);
    assert_uint_in_range(visit_copies(&rig, false), capacity / 2, capacity);
    finish(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(joins_neighbours_and_fetches_nothing_twice),
        SCRATCH_TEST(a_damaged_copy_is_fetched_again),
        SCRATCH_TEST(damage_in_the_store_fails_only_required_reads),
        SCRATCH_TEST(evicts_the_least_recently_used),
        SCRATCH_TEST(an_object_larger_than_the_cache_stays_within_it),
        SCRATCH_TEST(prefetching_counts_no_bytes_and_spares_the_read_its_request),
        SCRATCH_TEST(a_disk_that_takes_no_writes_fails_no_read),
        SCRATCH_TEST(threads_share_it_within_both_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
