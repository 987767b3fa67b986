/* A store in memory, for segments that are only tried out. Objects are put by one thread. */
#include "common/intern.h"
#include "store/driver.h"

typedef struct {
    GbInternTable keys;
    GB_ARRAY(GbBytes) objects; /* numbered as the keys are */
} Memory;

static void *open_memory(GbArena *arena, const char *location, GbError *error)
{
    (void)location;
    (void)error;
    Memory *memory = ARENA_NEW(arena, Memory);
    memory->keys.arena = arena;
    return memory;
}

static bool put(void *state, const char *key, GbBytes content, GbIo *io, GbError *error)
{
    (void)io;
    Memory *memory = state;
    if (intern_add(&memory->keys, bytes_of(key)) != memory->objects.count)
        return error_set(error, GB_ERROR_CONFLICT, "object %s exists", key);

    ARRAY_PUSH(memory->keys.arena, &memory->objects, arena_copy(memory->keys.arena, content));
    return true;
}

static bool find(const Memory *memory, const char *key, GbBytes *object, GbError *error)
{
    uint32_t number = intern_find(&memory->keys, bytes_of(key));
    if (number == GB_NOT_INTERNED)
        return error_set(error, GB_ERROR_NOT_FOUND, "object %s is missing", key);

    *object = memory->objects.items[number];
    return true;
}

static bool measure(void *state, const char *key, uint64_t *size, GbIo *io, GbError *error)
{
    (void)io;
    GbBytes object = {0};
    bool found = find(state, key, &object, error);
    *size = object.length;
    return found;
}

static bool read_range(const Memory *memory, const GbStoreRead *read, GbError *error)
{
    GbBytes object;
    if (!find(memory, read->key, &object, error))
        return false;
    if (read->offset > object.length || read->length > object.length - read->offset)
        return error_set(error, GB_ERROR_CORRUPT, "object %s is cut short", read->key);

    memcpy(read->into, object.data + read->offset, read->length);
    return true;
}

static bool read_ranges(void *state, const GbStoreRead *reads, size_t count, bool *absent, GbIo *io,
                        GbError *error)
{
    io->requests += count;
    for (size_t i = 0; i < count; i++) {
        if (read_range(state, &reads[i], error))
            continue;
        if (!absent)
            return false;
        absent[i] = true;
    }
    return true;
}

const GbStoreDriver memory_driver = {
    .open = open_memory,
    .put = put,
    .size = measure,
    .read = read_ranges,
};
