/* A run of bytes inside a stored object, with the checksum that proves it was read whole. */
#pragma once

#include "common/buffer.h"
#include "common/cursor.h"
#include "common/hash.h"

typedef struct {
    uint64_t offset;
    uint64_t length;
    uint64_t checksum; /* hash64 of the bytes */
} GbExtent;

/* What was written to `object` from `offset` to its end. */
static inline GbExtent extent_since(const GbBuffer *object, size_t offset)
{
    GbBytes bytes = {object->data + offset, object->length - offset};
    return (GbExtent){offset, bytes.length, hash64(bytes)};
}

/* Whether the bytes end in hash64_seeded of the rest of them. */
static inline bool extent_checks_itself(GbBytes bytes, uint64_t seed)
{
    GbCursor cursor = cursor_over(bytes);
    GbBytes content = cursor_take(&cursor, bytes.length - sizeof(uint64_t));
    return cursor_u64(&cursor) == hash64_seeded(content, seed) && !cursor.failed;
}

static inline void extent_encode(GbBuffer *out, GbExtent extent)
{
    buffer_put_varint(out, extent.offset);
    buffer_put_varint(out, extent.length);
    buffer_put_u64(out, extent.checksum);
}

static inline GbExtent extent_decode(GbCursor *cursor)
{
    GbExtent extent;
    extent.offset = cursor_varint(cursor);
    extent.length = cursor_varint(cursor);
    extent.checksum = cursor_u64(cursor);
    return extent;
}
