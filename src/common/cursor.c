#include "common/cursor.h"

static void read_fixed(GbCursor *cursor, void *value, size_t size)
{
    GbBytes bytes = cursor_take(cursor, size);
    memcpy(value, bytes.data, bytes.length);
}

uint32_t cursor_u32(GbCursor *cursor)
{
    uint32_t value = 0;
    read_fixed(cursor, &value, sizeof(value));
    return value;
}

uint64_t cursor_u64(GbCursor *cursor)
{
    uint64_t value = 0;
    read_fixed(cursor, &value, sizeof(value));
    return value;
}

double cursor_double(GbCursor *cursor)
{
    double value = 0;
    read_fixed(cursor, &value, sizeof(value));
    return value;
}

uint64_t cursor_below(GbCursor *cursor, uint64_t limit)
{
    uint64_t value = cursor_varint(cursor);
    if (value < limit)
        return value;

    cursor_fail(cursor);
    return 0;
}

size_t cursor_count(GbCursor *cursor)
{
    return cursor_below(cursor, cursor->left);
}

const char *cursor_string(GbCursor *cursor, GbArena *arena)
{
    return arena_copy(arena, cursor_sized(cursor)).data;
}
