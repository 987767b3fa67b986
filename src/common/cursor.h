/*
 * The one way to read bytes from outside: a bounds-checked cursor, the mirror of buffer.h.
 *
 * Reading past the end sets `failed` and gives zeros from then on, so a decoder reads a whole
 * structure and checks once.
 */
#pragma once

#include <stdint.h>

#include "common/arena.h"

typedef struct {
    const char *next;
    size_t left;
    bool failed;
} GbCursor;

static inline GbCursor cursor_over(GbBytes bytes)
{
    return (GbCursor){.next = bytes.data, .left = bytes.length};
}

/* For a decoder that has read something impossible. */
static inline void cursor_fail(GbCursor *cursor)
{
    cursor->failed = true;
    cursor->left = 0;
}

/* Whether everything was read, and nothing more. */
static inline bool cursor_finished(const GbCursor *cursor)
{
    return !cursor->failed && cursor->left == 0;
}

/* Borrows the next `length` bytes; empty on failure. */
static inline GbBytes cursor_take(GbCursor *cursor, size_t length)
{
    if (length > cursor->left)
        cursor_fail(cursor);
    if (cursor->failed || length == 0)
        return (GbBytes){"", 0};

    GbBytes taken = {cursor->next, length};
    cursor->next += length;
    cursor->left -= length;
    return taken;
}

static inline uint8_t cursor_u8(GbCursor *cursor)
{
    return (uint8_t)cursor_take(cursor, 1).data[0];
}

/* Takes the next byte only if it is this one, which must not be NUL. */
static inline bool cursor_take_if(GbCursor *cursor, char byte)
{
    return cursor->left > 0 && *cursor->next == byte && cursor_u8(cursor);
}

static inline uint64_t cursor_varint(GbCursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = cursor_u8(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return cursor->failed ? 0 : value;
    }
    cursor_fail(cursor);
    return 0;
}

static inline int64_t cursor_signed(GbCursor *cursor)
{
    uint64_t zigzag = cursor_varint(cursor);
    return (int64_t)((zigzag >> 1) ^ (0 - (zigzag & 1)));
}

static inline GbBytes cursor_sized(GbCursor *cursor)
{
    return cursor_take(cursor, cursor_varint(cursor));
}

uint32_t cursor_u32(GbCursor *cursor);
uint64_t cursor_u64(GbCursor *cursor);
double cursor_double(GbCursor *cursor);

/* A varint that must be below `limit`, such as an enum's value or an index. */
uint64_t cursor_below(GbCursor *cursor, uint64_t limit);

/* A count of items that each take at least a byte, so it is safe to allocate for. */
size_t cursor_count(GbCursor *cursor);

/* Sized bytes, copied and NUL-terminated. */
const char *cursor_string(GbCursor *cursor, GbArena *arena);
