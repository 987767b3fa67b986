/* Thrift's compact protocol, in which Parquet writes its page headers and footer. */
#pragma once

#include "common/buffer.h"
#include "common/cursor.h"

typedef enum {
    GB_THRIFT_STOP = 0, /* ends a struct */
    GB_THRIFT_TRUE = 1,
    GB_THRIFT_FALSE = 2,
    GB_THRIFT_BYTE = 3,
    GB_THRIFT_I16 = 4,
    GB_THRIFT_I32 = 5,
    GB_THRIFT_I64 = 6,
    GB_THRIFT_DOUBLE = 7,
    GB_THRIFT_BINARY = 8,
    GB_THRIFT_LIST = 9,
    GB_THRIFT_STRUCT = 12,
} GbThriftType;

/* A struct being written: `GbThrift header = {out};`. Give its fields in rising order. */
typedef struct {
    GbBuffer *out;
    int last_field;
} GbThrift;

void thrift_put_bool(GbThrift *parent, int field, bool value);
void thrift_put_i32(GbThrift *parent, int field, int32_t value);
void thrift_put_i64(GbThrift *parent, int field, int64_t value);
void thrift_put_binary(GbThrift *parent, int field, GbBytes value);

/* The elements follow bare: by buffer_put_signed, by buffer_put_sized, or as new structs. */
void thrift_begin_list(GbThrift *parent, int field, GbThriftType element, size_t count);

GbThrift thrift_begin_struct(GbThrift *parent, int field);
void thrift_end_struct(GbThrift *thrift);

/* These read the field that directly follows the last one, and fail the cursor on any other. */
uint32_t thrift_next_size(GbCursor *cursor);
void thrift_expect_end(GbCursor *cursor);

/* The same for a struct whose field number is `step` above the last. */
void thrift_expect_struct(GbCursor *cursor, int step);

/* For what others wrote: a field of any number. Zeroed, it is before the struct's first. */
typedef struct {
    int number;
    GbThriftType type;
} GbThriftField;

/* Steps to the next field, whose value must then be read or skipped; false at the struct's end. */
bool thrift_next_field(GbCursor *cursor, GbThriftField *field);

/* Reads a list's header, and gives its length. */
size_t thrift_next_list(GbCursor *cursor, GbThriftType *element);

/* Fails the cursor on a type that Parquet does not use. */
void thrift_skip(GbCursor *cursor, GbThriftType type);
