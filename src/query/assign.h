/*
 * Dividing a task's segments and hot batches among workers, so that each finds them in its caches
 * the next time, whoever has joined or left.
 *
 * Every source ranks the workers by a hash of both (rendezvous hashing), and goes to the first. But
 * no worker takes more than its threads' share of the rows. What it has no room for, down to single
 * blocks of a segment, goes to the next in the ranking.
 */
#pragma once

#include "query/task.h"

typedef struct {
    uint64_t cache_id; /* stays with the worker's cache over a restart */
    size_t threads;
} GbAssignee;

/* The higher, the more a source with this key prefers the worker. */
uint64_t assign_preference(uint64_t key, GbAssignee worker);

/*
 * A copy of the task for each worker, with that worker's sources, which may be none. Each worker
 * has room for at least `least_rows`.
 */
GbTask *assign_sources(GbArena *arena, const GbTask *task, const GbAssignee *workers, size_t count,
                       uint64_t least_rows);

/* For each of the segment's blocks, whether it is in the slice; NULL if all are. */
const bool *assign_sliced_blocks(GbArena *arena, const GbSegmentRef *segment);
