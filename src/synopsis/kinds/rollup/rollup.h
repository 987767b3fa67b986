/*
 * Rollups: a segment's rows, grouped ahead of time. Each block has a *cell* for each combination
 * of the dimensions' stored values and a bucket of time, with its count of rows and the total,
 * least and greatest value of each measure.
 *
 * A rollup belongs to one segment and is built with it, so it is never out of date. Since cells
 * keep to their blocks, a block that a delete or a bound of time cuts through is simply read.
 */
#pragma once

#include "synopsis/summary.h"

/* The summary that lists a segment's rollups. */
#define GB_PATH_ROLLUPS "@rollups"

enum {
    /* Of dimensions, and of measures. The catalog allows a policy no more. */
    GB_MAX_ROLLUP_FIELDS = 8,
};

typedef struct {
    GbBytes name;
    int64_t grain; /* the length of a bucket, counted from 1970; 0 for none */
    GbPathList dimensions;
    GbFieldList measures; /* each read as bigint or as double precision */
} GbRollup;

typedef GB_ARRAY(GbRollup) GbRollups;

typedef struct {
    GbRollup rollup;
    uint64_t cell_count;
    GbExtent cells; /* in the segment's synopsis object */
} GbStoredRollup;

/* Appends one to a summary's section. */
void rollup_encode(GbBuffer *section, const GbStoredRollup *stored);

/* Finds the segment's smallest rollup that holds all that the query needs. */
bool rollup_choose(GbArena *arena, const GbSegmentRef *segment, const GbQuery *query,
                   GbStoredRollup *chosen);
