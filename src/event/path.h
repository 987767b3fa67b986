/*
 * A field's path, written as a JSON Pointer (RFC 6901): "/a/b" is b inside a, "/a.b" is the one key
 * "a.b", and "" is the whole event. Keys escape ~ as ~0 and / as ~1, and never hold a NUL.
 *
 * Names that start with @ cannot be pointers, so they stand for what is stored beside the event.
 */
#pragma once

#include "common/buffer.h"

#define GB_PATH_EVENT_TIME "@event_time"
#define GB_PATH_EVENT_ID "@event_id"
#define GB_PATH_INGEST_TIME "@ingest_time"

enum {
    /* Objects are taken apart this many keys deep. One that lies deeper is a single value. */
    GB_MAX_PATH_DEPTH = 8,
    /* A longer path would not fit the catalog's indexes, so it gets no row of its own there. */
    GB_MAX_CATALOG_PATH_BYTES = 2000,
};

void path_append_key(GbBuffer *path, GbBytes key);

/* Takes the first key off *rest and unescapes it; false when none is left. */
bool path_next_key(GbArena *arena, GbBytes *rest, GbBytes *key);

size_t path_depth(GbBytes path);

/* Whether `path` lies strictly inside the object at `ancestor`. */
bool path_is_inside(GbBytes path, GbBytes ancestor);

/* The order in which jsonb prints: at each level, shorter keys first, then by bytes. */
int path_compare(GbBytes a, GbBytes b);

/* Whether a policy can name it. */
bool path_is_settable(GbBytes path);
