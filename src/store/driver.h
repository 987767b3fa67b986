/* What a kind of store implements. Keys are already checked; the contracts are store.h's. */
#pragma once

#include "store/store.h"

enum {
    /* S3 allows 1,024 bytes, which must also hold the store's prefix. */
    GB_STORE_KEY_LIMIT = 768,
};

typedef struct {
    const char *scheme;

    /* Gets the URL after the scheme, and returns the state. The arena lasts until after `close`. */
    void *(*open)(GbArena *arena, const char *location, GbError *error);
    void (*close)(void *state); /* may be NULL */

    bool (*put)(void *state, const char *key, GbBytes content, GbIo *io, GbError *error);
    bool (*size)(void *state, const char *key, uint64_t *size, GbIo *io, GbError *error);
    /* `absent` is NULL when every range is required. */
    bool (*read)(void *state, const GbStoreRead *reads, size_t count, bool *absent, GbIo *io,
                 GbError *error);
    bool (*remove)(void *state, const char *key, GbIo *io, GbError *error);
    bool (*list)(void *state, GbListVisitor *visit, void *context, GbIo *io, GbError *error);
    bool (*abandon)(void *state, const GbListed *upload, GbIo *io, GbError *error);
    /* NULL if its objects have no URLs. */
    const char *(*presign)(void *state, GbArena *arena, const char *key, int64_t seconds,
                           GbError *error);
} GbStoreDriver;

extern const GbStoreDriver folder_driver;
extern const GbStoreDriver memory_driver;
extern const GbStoreDriver s3_driver;

/* Whether the key stays below the root that it is joined to. */
bool store_key_is_valid(const char *key);

/* Returns false, with GB_ERROR_CANCELED, once the work is canceled. */
bool io_check(const GbIo *io, GbError *error);
