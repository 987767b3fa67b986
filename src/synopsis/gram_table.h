/*
 * A table of the n-grams of one length: a Bloom filter with one hash for each block, all of one
 * size and sliced by bit. A gram's row has a bit for every block, so testing it is one short read.
 */
#pragma once

#include "synopsis/kind.h"
#include "synopsis/pages.h"

typedef struct {
    GbPages pages;
    uint64_t gram_length; /* in bytes of folded text, at most 8 */
    uint64_t row_count;
    uint64_t rows_per_page;
} GbGramTable;

/* A length of gram, and the size to aim for. */
typedef struct {
    size_t gram_length;
    double bits_per_gram; /* for each distinct one in a block */
    double max_share;     /* of the bytes of the text */
} GbGramTarget;

enum {
    GB_GRAM_TABLES = 2,
};

/* Appends to `section` each table that is not too crowded to be of use. */
void gram_tables_build(const GbFieldBuild *field, const GbGramTarget targets[GB_GRAM_TABLES],
                       GbBuffer *section);

GbGramTable gram_table_decode(GbCursor *section, uint64_t base);

/* The row of the gram at `text`, where eight bytes must be readable. */
static inline uint32_t gram_row(const char *text, size_t gram_length, uint64_t row_count)
{
    uint64_t gram = 0;
    memcpy(&gram, text, sizeof(gram));
    uint64_t hash = gram << (64 - (8 * gram_length)) >> (64 - (8 * gram_length));
    hash = (hash * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
    return (uint32_t)((hash * row_count) >> 32);
}
