#include "ingest/formats/msgpack/item.h"

/* First bytes. Most start a run of forms, each twice as wide as the last. */
enum {
    FIXED_MAP = 0x80,
    FIXED_ARRAY = 0x90,
    FIXED_STRING = 0xa0,
    NIL = 0xc0,
    NEVER_USED = 0xc1,
    FALSE_VALUE = 0xc2,
    BINARY_8 = 0xc4,
    EXTENSION_8 = 0xc7,
    FLOAT_32 = 0xca,
    UNSIGNED_8 = 0xcc,
    SIGNED_8 = 0xd0,
    FIXED_EXTENSION_1 = 0xd4,
    STRING_8 = 0xd9,
    ARRAY_16 = 0xdc,
    MAP_16 = 0xde,
    NEGATIVE = 0xe0,
};

/* Types of extension. */
enum {
    EVENT_TIME = 0,
    TIMESTAMP = 0xff,
};

/* Of 2^power bytes, highest first. */
static uint64_t read_number(GbCursor *cursor, int power)
{
    uint64_t value = 0;
    for (int i = 0; i < 1 << power; i++)
        value = value << 8 | cursor_u8(cursor);
    return value;
}

static GbMsgpackItem read_text(GbCursor *cursor, uint64_t length)
{
    return (GbMsgpackItem){.kind = GB_MSGPACK_TEXT, .bytes = cursor_take(cursor, length)};
}

static GbMsgpackItem read_signed(GbCursor *cursor, int power)
{
    int unused_bits = 64 - (8 << power);
    int64_t highest = (int64_t)(read_number(cursor, power) << unused_bits);
    return (GbMsgpackItem){.kind = GB_MSGPACK_SIGNED, .integer = highest >> unused_bits};
}

static GbMsgpackItem read_real(GbCursor *cursor, bool is_single)
{
    GbMsgpackItem item = {.kind = GB_MSGPACK_REAL};
    if (is_single) {
        uint32_t bits = (uint32_t)read_number(cursor, 2);
        float single = 0;
        memcpy(&single, &bits, sizeof(single));
        item.real = single;
    } else {
        uint64_t bits = read_number(cursor, 3);
        memcpy(&item.real, &bits, sizeof(item.real));
    }
    return item;
}

static GbMsgpackItem read_extension(GbCursor *cursor, uint64_t length)
{
    uint8_t type = cursor_u8(cursor);
    GbMsgpackItem other = {.kind = GB_MSGPACK_EXTENSION, .bytes = cursor_take(cursor, length)};
    GbMsgpackItem time = {.kind = GB_MSGPACK_TIME};
    GbCursor data = cursor_over(other.bytes);

    if ((type == EVENT_TIME && length == 8) || (type == TIMESTAMP && length == 4)) {
        time.integer = (int64_t)read_number(&data, 2);
        time.nanoseconds = length == 8 ? (uint32_t)read_number(&data, 2) : 0;
    } else if (type == TIMESTAMP && length == 8) {
        uint64_t both = read_number(&data, 3);
        time.nanoseconds = (uint32_t)(both >> 34);
        time.integer = (int64_t)(both & ((UINT64_C(1) << 34) - 1));
    } else if (type == TIMESTAMP && length == 12) {
        time.nanoseconds = (uint32_t)read_number(&data, 2);
        time.integer = (int64_t)read_number(&data, 3);
    } else {
        return other;
    }
    return time.nanoseconds < GB_NANOSECONDS_PER_SECOND ? time : other;
}

GbMsgpackItem msgpack_read_item(GbCursor *cursor)
{
    uint8_t first = cursor_u8(cursor);
    if (first == NEVER_USED)
        cursor_fail(cursor);

    if (first < FIXED_MAP || first >= NEGATIVE)
        return (GbMsgpackItem){.kind = GB_MSGPACK_SIGNED,
                               .integer = first < NEGATIVE ? first : first - 256};
    if (first < FIXED_ARRAY)
        return (GbMsgpackItem){.kind = GB_MSGPACK_MAP, .count = first - FIXED_MAP};
    if (first < FIXED_STRING)
        return (GbMsgpackItem){.kind = GB_MSGPACK_ARRAY, .count = first - FIXED_ARRAY};
    if (first < NIL)
        return read_text(cursor, first - FIXED_STRING);
    if (first < FALSE_VALUE)
        return (GbMsgpackItem){.bytes = bytes_of("null")};
    if (first < BINARY_8)
        return (GbMsgpackItem){.bytes = bytes_of(first == FALSE_VALUE ? "false" : "true")};
    if (first < EXTENSION_8)
        return read_text(cursor, read_number(cursor, first - BINARY_8));
    if (first < FLOAT_32)
        return read_extension(cursor, read_number(cursor, first - EXTENSION_8));
    if (first < UNSIGNED_8)
        return read_real(cursor, first == FLOAT_32);
    if (first < SIGNED_8)
        return (GbMsgpackItem){.kind = GB_MSGPACK_UNSIGNED,
                               .integer = (int64_t)read_number(cursor, first - UNSIGNED_8)};
    if (first < FIXED_EXTENSION_1)
        return read_signed(cursor, first - SIGNED_8);
    if (first < STRING_8)
        return read_extension(cursor, 1U << (first - FIXED_EXTENSION_1));
    if (first < ARRAY_16)
        return read_text(cursor, read_number(cursor, first - STRING_8));

    /* These runs start at two bytes. */
    return (GbMsgpackItem){
        .kind = first < MAP_16 ? GB_MSGPACK_ARRAY : GB_MSGPACK_MAP,
        .count = read_number(cursor, 1 + (first & 1)),
    };
}
