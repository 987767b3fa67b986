#include "store/store.h"

#include <ctype.h>
#include <strings.h>

#include "store/driver.h"

struct GbStore {
    GbArena *arena;
    const GbStoreDriver *driver;
    void *state;
};

static const GbStoreDriver *const drivers[] = {&folder_driver, &s3_driver};

/* Moves `url` past its scheme. A URL with none is a folder's path. */
static const GbStoreDriver *take_scheme(const char **url)
{
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        size_t length = strlen(drivers[i]->scheme);
        if (strncasecmp(*url, drivers[i]->scheme, length) == 0) {
            *url += length;
            return drivers[i];
        }
    }
    return strstr(*url, "://") ? NULL : &folder_driver;
}

static GbStore *open_with(const GbStoreDriver *driver, const char *location, GbError *error)
{
    GbArena *arena = arena_create();
    GbStore *store = ARENA_NEW(arena, GbStore);
    *store = (GbStore){arena, driver, driver->open(arena, location, error)};
    if (!store->state) {
        arena_destroy(arena);
        return NULL;
    }
    return store;
}

GbStore *store_open(const char *url, GbError *error)
{
    const GbStoreDriver *driver = take_scheme(&url);
    if (!driver) {
        error_fill(error, GB_ERROR_INVALID, "unknown kind of store \"%.*s://\"",
                   (int)strcspn(url, ":"), url);
        error_fill_hint(error, "Give a folder's path, or s3://BUCKET/PREFIX.");
        return NULL;
    }

    return open_with(driver, url, error);
}

GbStore *store_in_memory(void)
{
    return open_with(&memory_driver, NULL, NULL);
}

void store_close(GbStore *store)
{
    if (!store)
        return;

    if (store->driver->close)
        store->driver->close(store->state);
    arena_destroy(store->arena);
}

bool store_key_is_valid(const char *key)
{
    for (const char *next = key; *next; next++) {
        if (iscntrl((unsigned char)*next) || *next == '\\' || next - key >= GB_STORE_KEY_LIMIT)
            return false;
    }

    for (;;) {
        GbBytes name = {key, strcspn(key, "/")};
        bool is_empty_or_dots = bytes_start_with(bytes_of(".."), name);
        if (is_empty_or_dots)
            return false;
        if (key[name.length] == '\0')
            return true;
        key += name.length + 1;
    }
}

bool io_check(const GbIo *io, GbError *error)
{
    return !io->canceled || error_set(error, GB_ERROR_CANCELED, "the work was canceled");
}

static bool may_start(const char *key, const GbIo *io, GbError *error)
{
    if (!store_key_is_valid(key))
        return error_set(error, GB_ERROR_INVALID, "\"%s\" is not a valid object key", key);
    return io_check(io, error);
}

bool store_put(GbStore *store, const char *key, GbBytes content, GbIo *io, GbError *error)
{
    return may_start(key, io, error) && store->driver->put(store->state, key, content, io, error);
}

bool store_size(GbStore *store, const char *key, uint64_t *size, GbIo *io, GbError *error)
{
    return may_start(key, io, error) && store->driver->size(store->state, key, size, io, error);
}

bool store_read_optional(GbStore *store, const GbStoreRead *reads, size_t count, bool *absent,
                         GbIo *io, GbError *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!may_start(reads[i].key, io, error))
            return false;
        if (absent)
            absent[i] = false;
    }
    return count == 0 || store->driver->read(store->state, reads, count, absent, io, error);
}

bool store_read(GbStore *store, const GbStoreRead *reads, size_t count, GbIo *io, GbError *error)
{
    return store_read_optional(store, reads, count, NULL, io, error);
}

const char *store_presign(GbStore *store, GbArena *arena, const char *key, int64_t seconds,
                          GbError *error)
{
    if (!store->driver->presign) {
        error_fill(error, GB_ERROR_INVALID, "only a store on S3 has presigned URLs");
        error_fill_hint(error, "Ask for none, and read the files by their paths.");
        return NULL;
    }
    if (!may_start(key, &(GbIo){0}, error))
        return NULL;
    return store->driver->presign(store->state, arena, key, seconds, error);
}

bool store_delete(GbStore *store, const char *key, GbIo *io, GbError *error)
{
    return may_start(key, io, error) && store->driver->remove(store->state, key, io, error);
}

bool store_list(GbStore *store, GbListVisitor *visit, void *context, GbIo *io, GbError *error)
{
    return io_check(io, error) && store->driver->list(store->state, visit, context, io, error);
}

bool store_discard(GbStore *store, const GbListed *listed, GbIo *io, GbError *error)
{
    if (!listed->upload_id)
        return store_delete(store, listed->key, io, error);
    return may_start(listed->key, io, error) &&
           store->driver->abandon(store->state, listed, io, error);
}
