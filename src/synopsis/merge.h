/*
 * Merging the equality filters of several segments into one object, a group, so that one read says
 * which of them may hold an id. It reads no events, and leaves the segments' own filters in place:
 * the group's fingerprints are coarser, and name only the segment.
 */
#pragma once

#include "query/task.h"
#include "store/store.h"

typedef struct {
    int64_t segment_id;
    GbFieldSummary summary;
} GbRevisedSummary;

typedef struct {
    GbBytes object;

    /* For every summary with a usable filter. None still refers to an earlier group. */
    GB_ARRAY(GbRevisedSummary) summaries;
} GbGroup;

/*
 * Merges, path by path, the filters that the segments' summaries describe, for an object to be
 * stored under `key`. A filter that is missing or damaged is left out.
 */
bool group_merge(GbArena *arena, GbStore *store, const GbSegmentRef *segments, size_t count,
                 const char *key, GbGroup *group, GbIo *io, GbError *error);
