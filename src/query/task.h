/* A task: a query, with the segments and hot batches that its snapshot and its rights give it. */
#pragma once

#include "common/error.h"
#include "common/extent.h"
#include "common/runs.h"
#include "query/query.h"

/* What the catalog keeps about one field in one segment. Only synopsis/ looks inside. */
typedef struct {
    GbBytes path;
    GbBytes summary;
} GbFieldSummary;

/* Some of a segment's blocks, by their places in the order of assign.h. Zeroed, it is all. */
typedef struct {
    uint64_t first;
    uint64_t count;
} GbBlockSlice;

typedef struct {
    int64_t id;
    const char *key;          /* of the Parquet object, relative to the store */
    const char *synopsis_key; /* of the object with its block synopses and filters */
    GbExtent index;           /* the part of the Parquet object that locates all others */
    uint64_t row_count;
    uint64_t block_count;
    GbBlockSlice slice;
    int64_t min_time;
    int64_t max_time;
    GbBytes partition; /* see partition/partition.h; not sent to workers */
    size_t summary_count;
    const GbFieldSummary *summaries; /* those that exist, of the paths that the query wants */
} GbSegmentRef;

typedef struct {
    GbSha256 hash;
    int64_t first_event_id;
    int64_t ingest_time;
    uint64_t row_count;
    int64_t min_time;
    int64_t max_time;
} GbBatchRef;

/* The events that a task must not see: deleted ones, and those after the past that it reads. */
typedef struct {
    GbRuns ids;
    GbRuns times; /* cover the times of those that are sealed */
} GbHiddenEvents;

static inline GbRun batch_event_ids(const GbBatchRef *batch)
{
    return (GbRun){batch->first_event_id, batch->first_event_id + (int64_t)batch->row_count - 1};
}

typedef GB_ARRAY(int64_t) GbTenantIds;

/* The last two are the halves of a query that groups or sorts: see executor/merge/split.h. */
typedef enum {
    GB_STAGE_WHOLE,
    GB_STAGE_PART,
    GB_STAGE_MERGE, /* has no sources */
    GB_STAGE_COUNT,
} GbTaskStage;

typedef struct {
    int64_t tenant_id;
    GbTenantIds former_ids; /* under which it has objects from before a recovery */
    uint64_t max_memory;    /* its quotas; 0 for none */
    uint64_t max_bytes;
    uint64_t spent_bytes; /* by the query's earlier tasks */

    GbTaskStage stage;
    uint64_t most_rows; /* decline it if pruning leaves more than these to read; 0 for any */

    bool pruning; /* whether anything may be skipped, or settled without being read */
    GbQuery query;
    GB_ARRAY(GbSegmentRef) segments;
    GB_ARRAY(GbBatchRef) batches;
    GbHiddenEvents hidden;
} GbTask;

/* In its batches and whole segments. */
uint64_t task_row_count(const GbTask *task);

GbTask task_without_sources(const GbTask *task);

/* Fails if reading so many bytes takes the query past the tenant's quota. */
bool task_check_bytes(const GbTask *task, uint64_t bytes, GbError *error);

/* Whether an object lies in the namespace of the task's tenant. */
bool task_owns_key(const GbTask *task, const char *key);

enum {
    GB_MAX_SYNOPSIS_KINDS = 9,
};

/* What one kind of synopsis did for a query. A rollup removes the blocks that it answers. */
typedef struct {
    uint64_t segments_removed; /* by their summaries, with its help */
    uint64_t blocks_probed;    /* that a test of the filter might have passed, */
    uint64_t blocks_removed;   /* and that it proved it does not */
} GbSynopsisEffect;

/* What a worker has done so far for a task. Each segment of it counts in at most one way. */
typedef struct {
    uint64_t hot_rows;         /* in the batches that were scanned */
    uint64_t segments_pruned;  /* ruled out by block synopses, without opening them */
    uint64_t segments_settled; /* answered from summaries */
    uint64_t segments_opened;
    uint64_t blocks_total; /* in the opened segments */
    uint64_t blocks_opened;
    uint64_t blocks_matched; /* of those, with a row that passes the filter */
    uint64_t rows_matched;
    uint64_t bytes_read; /* of data and synopses, cached or not */
    uint64_t object_requests;
    uint64_t unusable_synopses; /* missing, damaged or of an unknown version */
    uint64_t hot_bytes;
    uint64_t cache_hits;   /* extents that the range cache had, */
    uint64_t cache_misses; /* and that it had to fetch */
    uint64_t cpu_time;
    uint64_t wall_time;
    uint64_t rows_read; /* in those batches and blocks */
    GbSynopsisEffect effects[GB_MAX_SYNOPSIS_KINDS];
} GbTaskStats;

/* The stats are all counters, so they can be taken as these. */
typedef uint64_t GbTaskCounters[sizeof(GbTaskStats) / sizeof(uint64_t)];

void stats_add(GbTaskStats *total, const GbTaskStats *more);
void stats_subtract(GbTaskStats *total, const GbTaskStats *less);
