/* Writing a segment: plain Parquet, with one row group for each block. */
#pragma once

#include "common/error.h"
#include "common/extent.h"
#include "event/pivot.h"

/* What the footer says of the segment, so that its catalog rows can be rebuilt from it. */
typedef struct {
    const char *tenant;
    const char *dataset;
    int64_t segment_id;
    int64_t policy_version;
} GbSegmentIdentity;

typedef struct {
    GbSegmentIdentity identity;
    const char *partition;    /* as JSON for the footer, or NULL */
    const int32_t *field_ids; /* the catalog's id for each field of the pivot; 0 if it has none */
    double column_min_share;  /* a field in this share of the rows gets a Parquet column... */
    size_t max_columns;       /* ...up to this many, the commonest first; the rest are residual */
    int compression_level;    /* zstd's */
} GbSegmentOptions;

typedef struct {
    bool is_column;
    uint64_t bytes; /* of its Parquet column; 0 in the residual */
} GbFieldPlacement;

typedef struct {
    GbBytes object;
    GbExtent index;
    GbFieldPlacement *fields; /* one for each field of the pivot */
} GbWrittenSegment;

/* Runs on every core. */
bool segment_write(GbArena *arena, const GbPivot *pivot, const GbSegmentOptions *options,
                   GbWrittenSegment *segment, GbError *error);
