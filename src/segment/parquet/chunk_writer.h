/* Writing a column chunk: the values of one column in one row group. */
#pragma once

#include "common/buffer.h"
#include "common/error.h"
#include "segment/parquet/statistics.h"

typedef struct {
    GbParquetRepetition repetition;
    size_t row_count;       /* at least one */
    const uint32_t *starts; /* row i has the values from [i] up to [i + 1]; NULL if each has one */
    GbParquetValues values;
    bool needs_dictionary; /* even where another encoding would be smaller */
    int compression_level;
} GbChunkContent;

/* What the footer says of a chunk. */
typedef struct {
    GbChunkShape shape;
    GbParquetEncoding encoding;
    uint64_t offset; /* in the buffer that it was written to */
    uint64_t size;
    uint64_t dictionary_size; /* of the first page, if that is a dictionary */
    uint64_t uncompressed_size;
    uint64_t slot_count;
    GbParquetBounds bounds;
} GbWrittenChunk;

/* Fails only if the values are too large for Parquet's pages. Keeps nothing in `scratch`. */
bool chunk_write(GbArena *scratch, GbBuffer *out, const GbChunkContent *content,
                 GbWrittenChunk *chunk, GbError *error);
