/* Making a segment's synopses while it is sealed. */
#pragma once

#include "common/error.h"
#include "event/pivot.h"
#include "query/task.h"

typedef struct {
    GbBytes object; /* block synopses and filters, for the store */
    size_t summary_count;
    GbFieldSummary *summaries; /* small and bounded in number, for the catalog */
} GbSynopses;

/* Runs on every core. */
bool synopses_build(GbArena *arena, const GbPivot *pivot, GbSynopses *synopses, GbError *error);
