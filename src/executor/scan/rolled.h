/* Answering blocks from the cells of a rollup, which reach DuckDB as weighted rows. */
#pragma once

#include "executor/compute/evaluate.h"
#include "executor/job.h"
#include "synopsis/kinds/rollup/cells.h"

/* Whether a segment of the job's task has a rollup for its query. */
bool rollups_may_serve(const GbJob *job);

typedef struct {
    const GbSegmentRef *segment;

    /* From rolled_open. */
    GbLruEntry *cells; /* held GbCells, or NULL if no rollup serves */
    bool is_unusable;  /* one would, but it is missing or damaged */
    GbStoredRollup stored;
    GbExprList time_uses;
} GbRolledSegment;

/* Loads what is not in memory, for all the segments together. */
bool rolled_open(GbArena *arena, const GbJob *job, GbRolledSegment *rolled, size_t count,
                 GbError *error);

/* Whether the query can tell no row of the block from the others of its cell. */
bool rolled_covers(const GbRolledSegment *rolled, size_t block);

/* Neighbouring blocks that are covered. */
typedef struct {
    const GbSegmentRef *segment;
    const GbCells *cells;
    size_t first_block;
    size_t block_count;
} GbRolledRun;

/* The plan's columns and weights for the cells that pass its conditions. */
bool rolled_read(GbArena *arena, const GbJob *job, GbRolledRun run, GbChunk *chunk, GbError *error);
