/*
 * Bytes being written, growing in an arena: `GbBuffer out = {.arena = arena};`.
 * Fixed-width numbers are little-endian. cursor.h reads all of it back.
 */
#pragma once

#include <stdint.h>

#include "common/arena.h"

typedef struct {
    GbArena *arena;
    char *data;
    size_t length;
    size_t capacity;
} GbBuffer;

/* Returns room for `size` more bytes, without counting them as written. */
static inline char *buffer_reserve(GbBuffer *buffer, size_t size)
{
    if (!buffer->data || buffer->capacity - buffer->length < size) {
        buffer->data = (char *)arena_grow_array(buffer->arena, buffer->data, &buffer->capacity,
                                                buffer->length + size, 1);
    }
    return buffer->data + buffer->length;
}

static inline void buffer_append(GbBuffer *buffer, const void *data, size_t size)
{
    if (size == 0)
        return;
    memcpy(buffer_reserve(buffer, size), data, size);
    buffer->length += size;
}

static inline void buffer_put_u8(GbBuffer *buffer, uint8_t value)
{
    *buffer_reserve(buffer, 1) = (char)value;
    buffer->length++;
}

/* LEB128: seven bits a byte, lowest first. */
static inline void buffer_put_varint(GbBuffer *buffer, uint64_t value)
{
    char *out = buffer_reserve(buffer, 10);
    size_t length = 0;
    for (; value >= 0x80; value >>= 7)
        out[length++] = (char)(value | 0x80);
    out[length++] = (char)value;
    buffer->length += length;
}

/* Zigzag, then LEB128, so that small negative numbers stay short. */
static inline void buffer_put_signed(GbBuffer *buffer, int64_t value)
{
    buffer_put_varint(buffer, ((uint64_t)value << 1) ^ (value < 0 ? UINT64_MAX : 0));
}

static inline GbBytes buffer_bytes(const GbBuffer *buffer)
{
    return (GbBytes){buffer->data, buffer->length};
}

void buffer_put_u32(GbBuffer *buffer, uint32_t value);
void buffer_put_u64(GbBuffer *buffer, uint64_t value);
void buffer_put_double(GbBuffer *buffer, double value);

/* The length as a varint, then the bytes. */
void buffer_put_sized(GbBuffer *buffer, GbBytes bytes);

void buffer_append_bytes(GbBuffer *buffer, GbBytes bytes);
void buffer_append_string(GbBuffer *buffer, const char *string);

/* In double quotes, with its own doubled: a cell of CSV, or an identifier in SQL. */
void buffer_append_quoted(GbBuffer *buffer, const char *string);

void buffer_printf(GbBuffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* What was written, NUL-terminated. Valid until the next write. */
const char *buffer_string(GbBuffer *buffer);
