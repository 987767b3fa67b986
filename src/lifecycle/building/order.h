/* The order of events in segments, and where one segment ends and the next begins. */
#pragma once

#include "common/clock.h"
#include "partition/arrange.h"

/* A seal sets a few events apart across a gap this long, and no merge spans one. */
#define GB_STRAGGLER_GAP (7 * GB_DAY)

enum {
    /* The bulk of the events, and two groups of outliers on each side of it. */
    GB_MAX_SEGMENT_CUTS = 5,
};

typedef struct {
    const GbEventRef *rows;
    size_t count;
} GbRowRun;

/* Sorts by time and then by id. Close to linear when they are nearly sorted. */
void order_by_time(GbEventRef *rows, size_t count);

/*
 * Cuts sorted rows, of which there is at least one, so that far outliers do not stretch the time
 * range of the rest. Returns the number of runs, which are in order and cover all the rows.
 */
size_t order_cut_outliers(const GbEventRef *rows, size_t count, GbRowRun runs[GB_MAX_SEGMENT_CUTS]);

/* Both of these, then the policy's keys: from a seal's rows to those of each segment. */
GbParts order_into_segments(GbArena *arena, const GbKeyPolicy *keys, GbEventRef *rows,
                            size_t count);
