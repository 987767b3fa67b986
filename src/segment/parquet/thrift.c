#include "segment/parquet/thrift.h"

enum {
    /* A field's step and a list's length share a byte with the type while they fit four bits. */
    NIBBLE_MAX = 15,
    MAX_SKIPPED_DEPTH = 16,
};

static uint8_t tag(size_t high, GbThriftType type)
{
    return (uint8_t)(high << 4 | type);
}

static void begin_field(GbThrift *parent, int field, GbThriftType type)
{
    int step = field - parent->last_field;
    parent->last_field = field;

    if (step <= NIBBLE_MAX) {
        buffer_put_u8(parent->out, tag((size_t)step, type));
    } else {
        buffer_put_u8(parent->out, tag(0, type));
        buffer_put_signed(parent->out, field);
    }
}

void thrift_put_bool(GbThrift *parent, int field, bool value)
{
    begin_field(parent, field, value ? GB_THRIFT_TRUE : GB_THRIFT_FALSE);
}

void thrift_put_i32(GbThrift *parent, int field, int32_t value)
{
    begin_field(parent, field, GB_THRIFT_I32);
    buffer_put_signed(parent->out, value);
}

void thrift_put_i64(GbThrift *parent, int field, int64_t value)
{
    begin_field(parent, field, GB_THRIFT_I64);
    buffer_put_signed(parent->out, value);
}

void thrift_put_binary(GbThrift *parent, int field, GbBytes value)
{
    begin_field(parent, field, GB_THRIFT_BINARY);
    buffer_put_sized(parent->out, value);
}

void thrift_begin_list(GbThrift *parent, int field, GbThriftType element, size_t count)
{
    begin_field(parent, field, GB_THRIFT_LIST);
    buffer_put_u8(parent->out, tag(GB_MIN(count, NIBBLE_MAX), element));
    if (count >= NIBBLE_MAX)
        buffer_put_varint(parent->out, count);
}

GbThrift thrift_begin_struct(GbThrift *parent, int field)
{
    begin_field(parent, field, GB_THRIFT_STRUCT);
    return (GbThrift){.out = parent->out};
}

void thrift_end_struct(GbThrift *thrift)
{
    buffer_put_u8(thrift->out, GB_THRIFT_STOP);
}

static void expect_byte(GbCursor *cursor, uint8_t byte)
{
    if (cursor_u8(cursor) != byte)
        cursor_fail(cursor);
}

uint32_t thrift_next_size(GbCursor *cursor)
{
    expect_byte(cursor, tag(1, GB_THRIFT_I32));
    int64_t value = cursor_signed(cursor);
    if (value >= 0 && value <= INT32_MAX)
        return (uint32_t)value;

    cursor_fail(cursor);
    return 0;
}

void thrift_expect_end(GbCursor *cursor)
{
    expect_byte(cursor, GB_THRIFT_STOP);
}

void thrift_expect_struct(GbCursor *cursor, int step)
{
    expect_byte(cursor, tag((size_t)step, GB_THRIFT_STRUCT));
}

bool thrift_next_field(GbCursor *cursor, GbThriftField *field)
{
    uint8_t byte = cursor_u8(cursor);
    if (byte == GB_THRIFT_STOP)
        return false;

    int step = byte >> 4;
    field->number = (int16_t)(step ? field->number + step : cursor_signed(cursor));
    field->type = byte & NIBBLE_MAX;
    return true;
}

size_t thrift_next_list(GbCursor *cursor, GbThriftType *element)
{
    uint8_t byte = cursor_u8(cursor);
    *element = byte & NIBBLE_MAX;
    return byte >> 4 == NIBBLE_MAX ? cursor_count(cursor) : (size_t)(byte >> 4);
}

static bool is_boolean(GbThriftType type)
{
    return type == GB_THRIFT_TRUE || type == GB_THRIFT_FALSE;
}

static void skip(GbCursor *cursor, GbThriftType type, int depth_left)
{
    if (depth_left == 0)
        cursor_fail(cursor);

    GbThriftField inner = {0};
    switch (type) {
    case GB_THRIFT_TRUE:
    case GB_THRIFT_FALSE:
        break;
    case GB_THRIFT_BYTE:
        cursor_u8(cursor);
        break;
    case GB_THRIFT_I16:
    case GB_THRIFT_I32:
    case GB_THRIFT_I64:
        cursor_varint(cursor);
        break;
    case GB_THRIFT_DOUBLE:
        cursor_double(cursor);
        break;
    case GB_THRIFT_BINARY:
        cursor_sized(cursor);
        break;
    case GB_THRIFT_LIST:
        /* In a list, a boolean takes a byte of its own. */
        for (size_t left = thrift_next_list(cursor, &inner.type); left > 0; left--)
            skip(cursor, is_boolean(inner.type) ? GB_THRIFT_BYTE : inner.type, depth_left - 1);
        break;
    case GB_THRIFT_STRUCT:
        while (thrift_next_field(cursor, &inner))
            skip(cursor, inner.type, depth_left - 1);
        break;
    default:
        cursor_fail(cursor);
    }
}

void thrift_skip(GbCursor *cursor, GbThriftType type)
{
    skip(cursor, type, MAX_SKIPPED_DEPTH);
}
