/* Numbers of one width packed end to end, lowest bit first. */
#pragma once

#include "common/buffer.h"
#include "common/cursor.h"

/* Compiles a function's loops for AVX2 as well, to be chosen when the program starts. */
#if defined(__x86_64__) && !defined(__clang__)
#define GB_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define GB_VECTORISED
#endif

enum {
    /* The widest number that one 64-bit word holds at any bit offset. Wider ones take all 64. */
    GB_BITS_MAX_UNALIGNED = 56,
};

/* The width in which to pack numbers up to `largest`. */
static inline unsigned bits_width(uint64_t largest)
{
    unsigned width = largest ? 64 - (unsigned)__builtin_clzll(largest) : 0;
    return width > GB_BITS_MAX_UNALIGNED ? 64 : width;
}

/* Both pad with zeros to a multiple of eight numbers. */
void bits_pack32(GbBuffer *out, const uint32_t *numbers, size_t count, unsigned width);
void bits_pack64(GbBuffer *out, const uint64_t *numbers, size_t count, unsigned width);

/* Both take that padding too. If the cursor fails, the numbers are not set. */
void bits_unpack32(GbCursor *cursor, uint32_t *numbers, size_t count, unsigned width);
void bits_unpack64(GbCursor *cursor, uint64_t *numbers, size_t count, unsigned width);
