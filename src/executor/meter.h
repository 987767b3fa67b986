/* What a task has used so far, on all its threads. */
#pragma once

#include <stdatomic.h>

#include "common/error.h"
#include "query/task.h"

typedef struct {
    uint64_t serial;
    int64_t started_at; /* by clock_monotonic */
    _Atomic uint64_t cpu_time;
    _Atomic uint64_t hot_bytes;
    _Atomic uint64_t blocks_matched;
    _Atomic uint64_t rows_matched;
} GbMeter;

GbMeter *meter_create(GbArena *arena);

/* Adds this thread's CPU since its last tick, if that was on the same meter. */
void meter_tick(GbMeter *meter);

/* Fails once the query has read more than the tenant's quota allows. */
bool meter_check_bytes(const GbMeter *meter, const GbTask *task, uint64_t sealed_bytes,
                       GbError *error);
