/* A chunk's distinct values, and a code for each of its values. */
#pragma once

#include "common/arena.h"
#include "segment/parquet/format.h"

typedef struct {
    GbParquetValues entries;
    uint32_t *counts; /* how often each entry occurs */
    uint32_t *codes;
    size_t code_count;
} GbDictionary;

/* If it `may_give_up`, it does so and returns false once nearly all values have proved distinct. */
bool dictionary_build(GbArena *arena, GbParquetValues values, bool may_give_up,
                      GbDictionary *dictionary);

/* Renumbers the entries so that they and the codes compress well. */
void dictionary_arrange(GbArena *arena, GbDictionary *dictionary);

/* The bits in which to pack each code, and about the bytes that all will take once compressed. */
typedef struct {
    unsigned width;
    size_t size;
} GbCodeCost;

GbCodeCost dictionary_code_cost(const GbDictionary *dictionary);
