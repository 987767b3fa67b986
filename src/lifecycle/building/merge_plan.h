/*
 * Choosing the small segments to merge next: neighbours in time, of one family, that together are
 * no larger than a full segment.
 *
 * Unless it is requested, a merge must either make a segment that is no longer small, or take
 * `least_segments` of a like size, which at least quadruples each (doubles, if that is under 8).
 * So the times that an event is rewritten grow only with the logarithm of the full size.
 */
#pragma once

#include "catalog/compaction.h"

enum {
    GB_MAX_MERGE_SOURCES = 1024,
};

/* The ids of two or more, or of none. It may reorder the segments. */
GbIdList merge_plan(GbArena *arena, const GbMergePolicy *policy, GbSmallSegments segments);
