/*
 * When a scan is worth spreading over several workers, and who then gets what.
 *
 * Only a worker can tell how much is left after the synopses of blocks have had their say. So under
 * `auto` a task goes to one, with a number of rows past which it is to decline. A small query thus
 * pays nothing for the choice, and a large one a round trip.
 */
#pragma once

#include "postgres/dataset.h"

/*
 * That number, or 0 if no amount of reading would make spreading pay. `partial_groups` estimates
 * the rows that one part of an aggregate query returns.
 */
uint64 spread_threshold(const GbQuery *query, double partial_groups, size_t worker_count);

typedef struct {
    GbWorkerAddress worker;
    GbTask task;
} GbPart;

typedef GB_ARRAY(GbPart) GbParts;

/* For each worker that gets any of the task's sources. None if no worker is running. */
GbParts spread_parts(GbArena *arena, const GbDataset *dataset, const GbTask *task);
