#include "segment/parquet/thrift.h"

enum {
    /* A field's step and a list's length share a byte with the type while they fit four bits. */
    NIBBLE_MAX = 15,
    STRUCT_END = 0,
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
    buffer_put_u8(thrift->out, STRUCT_END);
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
    expect_byte(cursor, STRUCT_END);
}

void thrift_expect_struct(GbCursor *cursor, int step)
{
    expect_byte(cursor, tag((size_t)step, GB_THRIFT_STRUCT));
}
