/* A read plan's row in the catalog, which keeps its files and its view of the hot events. */
#pragma once

#include "postgres/dataset.h"

#include <utils/array.h>

/* Some hot batches, to be read by one query. */
typedef struct {
    GbRuns ids;
    GbTimeSpan span;
    uint64 row_count;
} GbHotPiece;

typedef GB_ARRAY(GbHotPiece) GbHotPieces;

typedef struct {
    const char *as_of; /* as gobble.as_of, so empty for the present */
    int64 seconds;
    bool is_presigned;
} GbPlanTerms;

typedef struct {
    const char *id;
    const char *expiry; /* as JSON */
} GbHold;

GbHotPieces hold_split_batches(GbArena *arena, const GbTask *task);

/* It counts from the commit; until then the dataset's snapshot is kept, to the same effect. */
GbHold hold_create(GbArena *arena, const GbDataset *dataset, const GbPlanTerms *terms,
                   ArrayType *segment_ids, const GbHotPieces *pieces);
