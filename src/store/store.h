/*
 * An object store: a folder, or a prefix of an S3 bucket. Objects are written once, whole, under
 * keys relative to the store. A key is names joined by slashes, none of them empty, "." or "..".
 * Threads may share a store.
 *
 * Passing faults are retried here, with back-off. One that lasts is GB_ERROR_UNAVAILABLE, and an
 * object that is not there is GB_ERROR_NOT_FOUND. A refusal that only an operator can mend, such as
 * a wrong key or bucket, is GB_ERROR_IO. Every error names the object, and none holds a secret.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "common/arena.h"
#include "common/error.h"

typedef struct GbStore GbStore;

/* The reading done for one query or job: its meter and its brake. Threads may share it. */
typedef struct {
    atomic_bool canceled;              /* once set, waiting ends at once with GB_ERROR_CANCELED */
    atomic_uint_fast64_t bytes_read;   /* asked of the range cache, whether it had them or not */
    atomic_uint_fast64_t requests;     /* sent to the store, retries included */
    atomic_uint_fast64_t extents_read; /* asked of the range cache, */
    atomic_uint_fast64_t extents_fetched; /* and got from the store, perhaps ahead of that */
} GbIo;

typedef struct {
    const char *key;
    uint64_t offset;
    size_t length;
    char *into;
} GbStoreRead;

/* A folder's path, or s3://BUCKET/PREFIX with the usual AWS_* variables. Sends no request. */
GbStore *store_open(const char *url, GbError *error);

/* An empty one that lasts until it is closed. It can neither delete nor list. */
GbStore *store_in_memory(void);

/* Accepts NULL. */
void store_close(GbStore *store);

/* Durable, and visible whole or not at all, once it returns. */
bool store_put(GbStore *store, const char *key, GbBytes content, GbIo *io, GbError *error);

bool store_size(GbStore *store, const char *key, uint64_t *size, GbIo *io, GbError *error);

/* Fills every range, many at a time. A range past its object's end is GB_ERROR_CORRUPT. */
bool store_read(GbStore *store, const GbStoreRead *reads, size_t count, GbIo *io, GbError *error);

/* The same, but a range that is not in the store only sets its place in `absent`. */
bool store_read_optional(GbStore *store, const GbStoreRead *reads, size_t count, bool *absent,
                         GbIo *io, GbError *error);

/* Whether a failed read means that the store lacks the bytes, not that it could not be asked. */
static inline bool error_means_absent(const GbError *error)
{
    return error->kind == GB_ERROR_NOT_FOUND || error->kind == GB_ERROR_CORRUPT;
}

/* A URL from which anyone can read the whole object for so long. Sends no request. */
const char *store_presign(GbStore *store, GbArena *arena, const char *key, int64_t seconds,
                          GbError *error);

/* An object that is already gone counts as deleted. */
bool store_delete(GbStore *store, const char *key, GbIo *io, GbError *error);

/* An object, or an upload that was begun and never finished. */
typedef struct {
    const char *key;
    uint64_t bytes;        /* 0 if the store does not say */
    int64_t written_at;    /* likewise */
    const char *upload_id; /* NULL for an object */
} GbListed;

typedef GB_ARRAY(GbListed) GbListing;

/* Gets up to a thousand at a time, which last until it returns. It may delete them. */
typedef bool GbListVisitor(void *context, const GbListing *page, GbError *error);

/* Every object and every unfinished upload, in no order. No query may depend on this. */
bool store_list(GbStore *store, GbListVisitor *visit, void *context, GbIo *io, GbError *error);

/* Deletes an object, or abandons an upload, that was listed. */
bool store_discard(GbStore *store, const GbListed *listed, GbIo *io, GbError *error);
