/*
 * A table of the n-grams of one length: a Bloom filter for each block, all of one size and sliced
 * by bit, so that a row has a bit for every block. A gram has two rows, close enough to share a
 * page: testing it in all the blocks is one short read.
 */
#pragma once

#include "synopsis/filters/pages.h"
#include "synopsis/kind.h"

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
    GB_GRAM_BAND_ROWS = 64, /* tables and pages have whole bands */
};

/* Appends to `section` each table that is not too crowded to be of use. */
void gram_tables_build(const GbFieldBuild *field, const GbGramTarget targets[GB_GRAM_TABLES],
                       GbBuffer *section);

GbGramTable gram_table_decode(GbCursor *section, uint64_t base);

typedef struct {
    uint32_t band;
    uint32_t rows[2]; /* within the band */
} GbGramPlace;

/* For the gram at `text`, where eight bytes must be readable. */
static inline GbGramPlace gram_place(const char *text, size_t gram_length, uint64_t row_count)
{
    uint64_t gram = 0;
    memcpy(&gram, text, sizeof(gram));
    /* NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): no table has grams of length 0 */
    gram &= UINT64_MAX >> (64 - (8 * gram_length));

    unsigned __int128 product = (unsigned __int128)gram * UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    return (GbGramPlace){
        .band = (uint32_t)(((hash >> 32) * (row_count / GB_GRAM_BAND_ROWS)) >> 32),
        .rows = {hash % GB_GRAM_BAND_ROWS, (hash >> 8) % GB_GRAM_BAND_ROWS},
    };
}
