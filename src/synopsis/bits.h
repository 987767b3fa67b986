/* Bitmaps, and streams of bits with the codes that filters use. The lowest bit comes first. */
#pragma once

#include <stdint.h>

#include "common/arena.h"

/* 0 for 0. */
static inline unsigned floor_log2(uint64_t value)
{
    return 63 - (unsigned)__builtin_clzll(value | 1);
}

static inline size_t bitmap_size(size_t bit_count)
{
    return (bit_count + 7) / 8;
}

static inline uint8_t *bitmap_create(GbArena *arena, size_t bit_count)
{
    return ARENA_ARRAY(arena, uint8_t, bitmap_size(bit_count));
}

static inline void bitmap_set(uint8_t *bitmap, size_t bit)
{
    bitmap[bit / 8] |= (uint8_t)(1U << (bit % 8));
}

static inline bool bitmap_test(const void *bitmap, size_t bit)
{
    return (((const uint8_t *)bitmap)[bit / 8] >> (bit % 8)) & 1;
}

/* Writes to memory that the caller has made large enough, with eight bytes to spare. */
typedef struct {
    char *next;
    uint64_t pending;
    unsigned pending_count; /* below 8 */
} GbBitWriter;

/* `value` must fit in `width` bits, at most 56. */
static inline void bits_put(GbBitWriter *writer, uint64_t value, unsigned width)
{
    uint64_t bits = writer->pending | (value << writer->pending_count);
    unsigned count = writer->pending_count + width;
    memcpy(writer->next, &bits, sizeof(bits));
    writer->next += count / 8;
    writer->pending = bits >> (count & ~7U);
    writer->pending_count = count % 8;
}

/* Rice's code: all but the low `width` bits in unary, then those. */
static inline void bits_put_rice(GbBitWriter *writer, uint64_t value, unsigned width)
{
    uint64_t zeros = value >> width;
    for (; zeros > 16; zeros -= 16)
        bits_put(writer, 0, 16);

    uint64_t low = value & ((UINT64_C(1) << width) - 1);
    bits_put(writer, ((low << 1) | 1) << zeros, (unsigned)zeros + 1 + width);
}

/* Elias's gamma code, for a value of at least 1. */
static inline void bits_put_gamma(GbBitWriter *writer, uint64_t value)
{
    unsigned width = floor_log2(value);
    bits_put_rice(writer, width, 0);
    bits_put(writer, value - (UINT64_C(1) << width), width);
}

/* A value below `limit`, in about log2(limit) bits: the smaller ones take a bit less. */
static inline void bits_put_below(GbBitWriter *writer, uint64_t value, uint64_t limit)
{
    unsigned width = floor_log2(limit);
    uint64_t short_count = (UINT64_C(2) << width) - limit;
    if (value < short_count) {
        bits_put(writer, value, width);
        return;
    }

    uint64_t code = value + short_count;
    bits_put(writer, (code >> 1) | ((code & 1) << width), width + 1);
}

/* Reads zeros past the end of its bytes, so a decoder checks bits_overran as it goes. */
typedef struct {
    GbBytes bytes;
    size_t position;
} GbBitReader;

static inline bool bits_overran(const GbBitReader *reader)
{
    return reader->position > reader->bytes.length * 8;
}

/* At least the next 56 bits. */
static inline uint64_t bits_peek(const GbBitReader *reader)
{
    size_t byte = reader->position / 8;
    uint64_t bits = 0;
    if (byte + sizeof(bits) <= reader->bytes.length)
        memcpy(&bits, reader->bytes.data + byte, sizeof(bits));
    else if (byte < reader->bytes.length)
        memcpy(&bits, reader->bytes.data + byte, reader->bytes.length - byte);
    return bits >> (reader->position % 8);
}

static inline uint64_t bits_get(GbBitReader *reader, unsigned width)
{
    uint64_t value = bits_peek(reader) & ((UINT64_C(1) << width) - 1);
    reader->position += width;
    return value;
}

static inline uint64_t bits_get_rice(GbBitReader *reader, unsigned width)
{
    size_t start = reader->position;
    uint64_t bits = bits_peek(reader);
    while (bits == 0 && !bits_overran(reader)) {
        reader->position += 56;
        bits = bits_peek(reader);
    }
    if (bits == 0)
        return 0;

    reader->position += (size_t)__builtin_ctzll(bits) + 1;
    uint64_t zeros = reader->position - start - 1;
    return (zeros << width) | bits_get(reader, width);
}

static inline uint64_t bits_get_gamma(GbBitReader *reader)
{
    unsigned width = (unsigned)bits_get_rice(reader, 0) % 32;
    return (UINT64_C(1) << width) | bits_get(reader, width);
}

static inline uint64_t bits_get_below(GbBitReader *reader, uint64_t limit)
{
    unsigned width = floor_log2(limit);
    uint64_t short_count = (UINT64_C(2) << width) - limit;
    uint64_t value = bits_get(reader, width);
    return value < short_count ? value : ((value << 1) | bits_get(reader, 1)) - short_count;
}
