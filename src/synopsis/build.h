/* Making a segment's synopses while it is sealed. */
#pragma once

#include "event/pivot.h"
#include "query/task.h"
#include "synopsis/policy.h"

/* What a summary's path was given, and why. */
typedef struct {
    GbFieldRole role;
    const char *reason;
    const char *kinds;        /* their names, between commas */
    const char *profile;      /* a JSON object */
    uint64_t bytes;           /* in the summary and the object together */
    uint64_t mergeable_bytes; /* of the filter that merge.h takes, if it has one */
} GbSynopsisReport;

typedef struct {
    size_t summary_count;
    GbFieldSummary *summaries; /* small and bounded in number, for the catalog */
    GbSynopsisReport *reports; /* one for each summary */
} GbSynopses;

/*
 * Writes block synopses and filters, for the store, to the empty `object`. Borrows nothing, and
 * runs on every core.
 */
GbSynopses synopses_build(GbArena *arena, const GbPivot *pivot, const GbSynopsisPolicy *policy,
                          GbBuffer *object);
