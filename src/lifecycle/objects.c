#include "lifecycle/objects.h"

#include <inttypes.h>

const char *object_sibling(GbArena *arena, const char *key, const char *extension)
{
    const char *dot = strrchr(key, '.');
    int stem_length = (int)(dot ? (size_t)(dot - key) : strlen(key));
    return arena_printf(arena, "%.*s.%s", stem_length, key, extension);
}

bool object_key_is_plain(const char *key)
{
    return key[strspn(key, "abcdefghijklmnopqrstuvwxyz0123456789-./")] == '\0';
}

bool object_read(GbStore *store, GbArena *arena, const char *key, GbBytes *content, GbIo *io,
                 GbError *error)
{
    uint64_t size = 0;
    if (!store_size(store, key, &size, io, error))
        return false;

    GbStoreRead read = {.key = key, .length = size, .into = arena_alloc(arena, size, 1)};
    *content = (GbBytes){read.into, size};
    return store_read(store, &read, 1, io, error);
}

static bool check_content(const GbObjectRecord *object, GbBytes content, GbError *error)
{
    if (content.length != object->bytes)
        return error_set(error, GB_ERROR_CORRUPT,
                         "the store holds %zu bytes of %s, where %" PRIu64 " were written",
                         content.length, object->key, object->bytes);

    GbSha256 stored = hash_sha256(content);
    return memcmp(&stored, &object->sha256, sizeof(stored)) == 0 ||
           error_set(error, GB_ERROR_CORRUPT, "the store's copy of %s is not what was written",
                     object->key);
}

bool object_verify(GbStore *store, const GbObjectRecord *object, GbIo *io, GbError *error)
{
    GbArena *arena = arena_create();
    GbBytes content;
    bool is_whole = object_read(store, arena, object->key, &content, io, error) &&
                    check_content(object, content, error);
    arena_destroy(arena);
    return is_whole;
}
