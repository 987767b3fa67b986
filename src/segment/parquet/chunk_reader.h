/*
 * Reading a column chunk that chunk_write made, a page at a time as rows are asked for.
 *
 * The arrays have a place for every slot (see levels.h), which is set once its page is loaded. So a
 * whole column is handed on as it was decoded, and a few rows cost only their pages.
 */
#pragma once

#include "common/arena.h"
#include "segment/parquet/format.h"

typedef struct GbChunkPage GbChunkPage;

typedef struct {
    GbChunkShape shape;
    GbParquetValues entries; /* the dictionary, with one more for empty slots; or one a slot */
    bool *nulls;             /* for each entry, which is then zero or empty; NULL if none is */
    uint32_t *codes;         /* each slot's entry; NULL without a dictionary */
    uint32_t *row_starts;    /* if repeated, row i has the slots from [i] up to [i + 1] */

    GbArena *arena;
    GbChunkPage *pages;
    size_t page_count;
    uint32_t *levels; /* room for those of any one page */
} GbChunkReader;

/* Decodes the dictionary, if there is one. Borrows the bytes. NULL if they are damaged. */
GbChunkReader *chunk_open(GbArena *arena, GbChunkShape shape, GbBytes bytes);

/* Loads the pages that hold these rising rows, or all with NULL. False if one is damaged. */
bool chunk_load(GbChunkReader *reader, const uint32_t *rows, size_t count);
