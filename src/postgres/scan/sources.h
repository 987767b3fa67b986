/* Choosing the segments and hot batches of a task: by time, by partition, then by summaries. */
#pragma once

#include "postgres/dataset.h"

typedef struct {
    GbTotals totals;
    int64 removed_by_time;
    int64 removed_by_partition;
    int64 removed_by_summaries;
    GbTaskStats stats; /* only the effects of the summaries */
} GbSourceCounts;

/* Fills in the task's tenant, segments and batches, for its query and its `pruning`. */
GbSourceCounts sources_choose(GbArena *arena, const GbDataset *dataset, GbTask *task);

/* Of all the task's events; empty if it has none. */
GbTimeSpan sources_span(const GbTask *task);
