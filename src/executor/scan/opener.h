/* Turning a task's segments into units of work, reading as little as the synopses allow. */
#pragma once

#include "executor/job.h"
#include "segment/index.h"
#include "synopsis/summary.h"

typedef enum {
    GB_UNIT_OF_HOT_BATCH,
    GB_UNIT_OF_BLOCK,
    GB_UNIT_OF_COUNTS, /* a whole segment, answered by its summaries */
    GB_UNIT_OF_CELLS,  /* neighbouring blocks, answered by a rollup */
} GbWorkKind;

/* What one thread scans in one go. */
typedef struct {
    GbWorkKind kind;
    GbBlockInfo rows;
    bool all_match;
    bool may_hide;      /* some of its rows may be among the task's hidden events */
    size_t number;      /* of the batch in the task, or of the block in its segment */
    size_t block_count; /* that cells stand for, from `number` on */
    GbLruEntry *index;  /* a block's GbSegmentIndex, or the GbCells; held by the unit */
    const GbSegmentRef *segment;
    int64_t rank; /* the best that any of its rows can have */
    bool prefetched;
    bool decoded; /* a hot batch that is in the cache */
} GbWorkUnit;

typedef GB_ARRAY(GbWorkUnit) GbWorkList;

static inline bool unit_needs_reading(const GbPlan *plan, const GbWorkUnit *unit)
{
    return !unit->all_match || unit->may_hide || plan->column_fields.count > 0;
}

/* Lists, in the arena, the units of these segments that may hold a match. Adds to the stats. */
bool open_segments(GbArena *arena, const GbJob *job, const GbSegmentRef *const *segments,
                   size_t count, GbWorkList *units, GbTaskStats *stats, GbError *error);

/* What is left to read of a unit, in its conditions and its columns. */
GbFieldList unit_fields(GbArena *arena, const GbPlan *plan, bool all_match);
