/* One item of MessagePack: a scalar, or the head of an array or a map, whose contents follow. */
#pragma once

#include "common/cursor.h"

#define GB_NANOSECONDS_PER_SECOND UINT32_C(1000000000)

typedef enum {
    GB_MSGPACK_WORD, /* `bytes` is null, true or false */
    GB_MSGPACK_SIGNED,
    GB_MSGPACK_UNSIGNED,
    GB_MSGPACK_REAL,
    GB_MSGPACK_TEXT, /* also binary, as Fluentd sends text of an unknown encoding so */
    GB_MSGPACK_TIME, /* the format's own or Fluentd's: seconds in `integer`, and `nanoseconds` */
    GB_MSGPACK_EXTENSION,
    GB_MSGPACK_ARRAY,
    GB_MSGPACK_MAP,
} GbMsgpackKind;

typedef struct {
    GbMsgpackKind kind;
    int64_t integer;
    uint32_t nanoseconds;
    double real;
    GbBytes bytes;  /* borrowed */
    uint64_t count; /* of elements or of members */
} GbMsgpackItem;

/* Fails the cursor on bytes that are no item. */
GbMsgpackItem msgpack_read_item(GbCursor *cursor);
