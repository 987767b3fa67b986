/* Working with vectors of values. A wide value takes two of `integers`: low, then high. */
#pragma once

#include "segment/block.h"

/* A boolean vector made by vector_of_truths has these three entries. */
enum {
    GB_CODE_FALSE,
    GB_CODE_TRUE,
    GB_CODE_UNKNOWN,
};

static inline size_t vector_entry_of(const GbVector *vector, size_t row)
{
    return vector->codes ? vector->codes[row] : row;
}

static inline GbDatum vector_entry(const GbVector *vector, GbType type, size_t entry)
{
    GbDatum datum = {.is_null = vector->nulls && vector->nulls[entry]};
    switch (type) {
    case GB_TYPE_DOUBLE:
        datum.real = vector->reals[entry];
        break;
    case GB_TYPE_TEXT:
    case GB_TYPE_JSON:
        datum.text = vector->texts[entry];
        break;
    case GB_TYPE_WIDE:
        datum.wide.low = (uint64_t)vector->integers[entry * 2];
        datum.wide.high = vector->integers[(entry * 2) + 1];
        break;
    default:
        datum.integer = vector->integers[entry];
    }
    return datum;
}

static inline GbDatum vector_row(const GbVector *vector, GbType type, size_t row)
{
    return vector_entry(vector, type, vector_entry_of(vector, row));
}

/* A vector being filled, in any order. Every entry starts as NULL. */
typedef struct {
    GbVector vector;
    GbType type;
    bool *nulls;
    void *values;
} GbVectorBuilder;

GbVectorBuilder vector_start(GbArena *arena, GbType type, size_t entry_count);
void vector_set(GbVectorBuilder *builder, size_t entry, GbDatum datum);

GbVector vector_of_truths(const uint32_t *codes);

/* Each row's GB_CODE_, for a boolean vector. */
const uint32_t *vector_truths(GbArena *arena, const GbVector *vector, size_t row_count);

/* The vector of just these rows. It shares the entries. */
GbVector vector_take(GbArena *arena, const GbVector *vector, GbRows rows);

/* The rows at some positions within `rows`. */
GbRows rows_take(GbArena *arena, GbRows rows, GbRows positions);

/* The positions at which the code is, or is not, the one given. */
GbRows positions_with(GbArena *arena, const uint32_t *codes, size_t count, uint32_t code);
GbRows positions_without(GbArena *arena, const uint32_t *codes, size_t count, uint32_t code);
