/* Rewriting published segments of one partition as a single new one, under the present policy. */
#pragma once

#include "lifecycle/building/job.h"
#include "lifecycle/building/sealed_rows.h"

typedef struct {
    GbIdList source_ids;

    /* The events to leave out, if there is a filter. */
    bool has_filter;
    GbRuns purged_ids;
    int64_t expired_before;
    bool needs_loss; /* nothing is built unless some event is left out */

    uint64_t left_out; /* filled in by rewrite_segments */
} GbRewrite;

/* As sealed_rows_read, given ids. A segment that cannot be read is marked as such. */
bool rewrite_read(const GbDutyContext *context, const GbIdList *ids, GbSourceSegments *sources,
                  GbSealedRows *sealed, GbError *error);

/*
 * Builds the segment, unless no event is kept. The caller publishes the job's segments in place of
 * the sources, through gobble.replace_segments.
 */
bool rewrite_segments(GbBuildJob *job, GbRewrite *rewrite, GbError *error);
