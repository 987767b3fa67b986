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
    GbBytes path;
    bool is_column;
} GbColumnDecree;

/* Which fields get a Parquet column. The rest go to the residual. */
typedef struct {
    double min_share; /* of the rows, unless there is a decree */
    size_t max_count; /* those decreed come first, and then the commonest */
    GB_ARRAY(GbColumnDecree) decrees;
} GbColumnPolicy;

typedef struct {
    GbSegmentIdentity identity;
    const char *partition;    /* as JSON for the footer, or NULL */
    const int32_t *field_ids; /* the catalog's id for each field of the pivot; 0 if it has none */
    GbColumnPolicy columns;
    int compression_level; /* zstd's */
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
