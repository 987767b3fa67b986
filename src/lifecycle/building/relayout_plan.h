/*
 * Laying published segments out again, as seals under the present policy would have. A segment is
 * taken by itself, unless it is one of the partitions of a stretch of time, or the size of segments
 * has changed. So rolling an action back gives the segments that there were.
 */
#pragma once

#include "catalog/actions.h"
#include "catalog/compaction.h"
#include "catalog/layout.h"

typedef struct {
    size_t count;
    uint64_t row_count;
    bool is_recut; /* its rows are cut into segments of the policy's size */
} GbRelayoutGroup;

/* How many of the segments, which come newest first, go together. There must be one at least. */
GbRelayoutGroup relayout_group(const GbMergePolicy *policy, const GbLaidSegment *segments,
                               size_t count);

/* Sorts the group's rows, and gives those of each new segment. */
GbParts relayout_arrange(GbArena *arena, const GbLayout *layout, GbRelayoutGroup group,
                         GbEventRef *rows);
