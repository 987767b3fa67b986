/* Protobuf's wire format: a message is a run of numbered fields, each of one of four types. */
#pragma once

#include "common/buffer.h"
#include "common/cursor.h"

typedef enum {
    GB_WIRE_VARINT = 0,
    GB_WIRE_FIXED64 = 1,
    GB_WIRE_SIZED = 2,
    GB_WIRE_FIXED32 = 5,
} GbWireType;

enum {
    GB_WIRE_TYPE_BITS = 3,
};

typedef struct {
    uint64_t number;
    GbWireType type;
    uint64_t integer; /* unless it is sized */
    GbBytes bytes;    /* if it is */
} GbWireField;

/* Takes the next field. False at the message's end, and also if the cursor has failed. */
static inline bool wire_take_field(GbCursor *message, GbWireField *field)
{
    if (message->left == 0)
        return false;

    uint64_t tag = cursor_varint(message);
    *field = (GbWireField){
        .number = tag >> GB_WIRE_TYPE_BITS,
        .type = (GbWireType)(tag & ((1 << GB_WIRE_TYPE_BITS) - 1)),
    };

    if (field->type == GB_WIRE_SIZED)
        field->bytes = cursor_sized(message);
    else if (field->type == GB_WIRE_VARINT)
        field->integer = cursor_varint(message);
    else if (field->type == GB_WIRE_FIXED64)
        field->integer = cursor_u64(message);
    else if (field->type == GB_WIRE_FIXED32)
        field->integer = cursor_u32(message);
    else
        cursor_fail(message);

    if (field->number == 0)
        cursor_fail(message);
    return !message->failed;
}

static inline void wire_put_tag(GbBuffer *out, uint64_t number, GbWireType type)
{
    buffer_put_varint(out, number << GB_WIRE_TYPE_BITS | type);
}

static inline void wire_put_varint(GbBuffer *out, uint64_t number, uint64_t value)
{
    wire_put_tag(out, number, GB_WIRE_VARINT);
    buffer_put_varint(out, value);
}

static inline void wire_put_sized(GbBuffer *out, uint64_t number, GbBytes bytes)
{
    wire_put_tag(out, number, GB_WIRE_SIZED);
    buffer_put_sized(out, bytes);
}
