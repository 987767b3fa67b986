/* What a segment's index holds: shared by the writer and the reader, and by no other layer. */
#pragma once

#include "segment/index.h"
#include "segment/parquet/format.h"

enum {
    GB_SEGMENT_FORMAT = 1,
    GB_MAX_BLOCK_ROWS = 1 << 24,
};

/* Stored: add only at the end. */
typedef enum {
    GB_COLUMN_INTEGER,
    GB_COLUMN_DOUBLE,
    GB_COLUMN_BOOLEAN,
    GB_COLUMN_STRING,
    GB_COLUMN_JSON,       /* arrays, and objects that are leaves */
    GB_COLUMN_TIME_STYLE, /* how the field spells event_time */
    GB_COLUMN_KIND_COUNT,
} GbColumnKind;

/* A field with a Parquet column. Its values that do not fit the kind lie in the residual. */
typedef struct {
    GbBytes path;
    GbColumnKind kind;
    uint8_t least_scale; /* of doubles: see decimal.h */
    bool has_scales;     /* whether the next chunk holds the scales that are not implied */
    size_t chunk;
} GbColumn;

/* A block has these chunks, then those of the columns, then the residual's keys and values. */
enum {
    GB_CHUNK_EVENT_TIME,
    GB_CHUNK_EVENT_ID,
    GB_CHUNK_INGEST_TIME,
    GB_FIXED_CHUNK_COUNT,
};

/* What a block's residual holds of a column's path. */
enum {
    GB_RESIDUAL_HAS_NULL = 1,  /* a JSON null at the path */
    GB_RESIDUAL_HAS_OTHER = 2, /* another value at it, or any inside it */
};

typedef struct {
    GbExtent extent;
    GbChunkShape shape;
} GbChunkEntry;

typedef struct {
    GbBlockInfo info;
    GbChunkEntry *chunks;    /* which lie end to end */
    uint8_t *residual_flags; /* for each column */
} GbBlockEntry;

struct GbSegmentIndex {
    const char *key;
    size_t column_count;
    GbColumn *columns; /* in path_compare order */
    size_t chunk_count;
    size_t block_count;
    GbBlockEntry *blocks;
};

/* Sets each column's `chunk`, and the count of chunks. */
void layout_number_chunks(GbSegmentIndex *index);

static inline size_t layout_keys_chunk(const GbSegmentIndex *index)
{
    return index->chunk_count - 2;
}

static inline size_t layout_values_chunk(const GbSegmentIndex *index)
{
    return index->chunk_count - 1;
}

/* The type and repetition of each of a block's chunks. */
GbChunkShape *layout_chunk_shapes(GbArena *arena, const GbSegmentIndex *index);

GbParquetType layout_column_type(GbColumnKind kind);

/* Whether the path is one of the three that start with @, and if so which chunk holds it. */
bool layout_find_fixed_chunk(GbBytes path, size_t *chunk);

void segment_index_encode(GbBuffer *out, const GbSegmentIndex *index);
