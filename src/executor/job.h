/* One task while it runs, and what the worker lends to every task. */
#pragma once

#include "common/lru.h"
#include "executor/merge/partials.h"
#include "executor/plan.h"
#include "query/task.h"
#include "store/cache.h"
#include "executor/meter.h"
#include "executor/turns.h"

/* A segment whose synopsis a query could not use, until the catalog has been told. */
typedef struct {
    _Atomic int64_t tenant_id;
    _Atomic int64_t segment_id; /* or 0 */
} GbSuspect;

typedef struct {
    GbCache *ranges;
    GbLru *indexes; /* GbSegmentIndex, by object key */
    GbLru *blobs;   /* hot batches as they were sent, by tenant and hash */
    GbLru *batches; /* the same, decoded to GbEvents */
    GbSuspect *suspect;
} GbWorkerCaches;

typedef struct {
    GbArena *arena; /* only for the thread that runs the job */
    const GbWorkerCaches *caches;
    size_t threads;
    GbIo *io;
    GbMeter *meter;
    GbShare *share;

    const GbTask *task;
    const GbPlan *plan;
    GbLruEntry **blobs;   /* held, one for each of the task's batches */
    GbPartials *partials; /* if it merges, DuckDB reads these in place of the scan */
    bool is_declined;
} GbJob;
