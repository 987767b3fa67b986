/* Rewriting published segments of one partition as a single new one, under the present policy. */
#pragma once

#include "lifecycle/job.h"

typedef bool GbEventFilter(const void *context, int64_t event_id);

typedef struct {
    GbIdList source_ids;
    GbEventFilter *keeps; /* NULL keeps every event */
    const void *filter_context;

    /* Filled in by rewrite_segments. */
    uint64_t kept;
    uint64_t left_out;
} GbRewrite;

/*
 * Builds the segment, unless no event is kept. The caller publishes the job's segments in place of
 * the sources, through gobble.replace_segments. A source that cannot be read is marked as such.
 */
bool rewrite_segments(GbBuildJob *job, GbRewrite *rewrite, GbError *error);
