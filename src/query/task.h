/* A task: a query, with the segments and hot batches that its snapshot and its rights give it. */
#pragma once

#include "common/extent.h"
#include "common/runs.h"
#include "query/query.h"

/* What the catalog keeps about one field in one segment. Only synopsis/ looks inside. */
typedef struct {
    GbBytes path;
    GbBytes summary;
} GbFieldSummary;

typedef struct {
    int64_t id;
    const char *key;          /* of the Parquet object, relative to the store */
    const char *synopsis_key; /* of the object with its block synopses and filters */
    GbExtent index;           /* the part of the Parquet object that locates all others */
    uint64_t row_count;
    uint64_t block_count;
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

typedef struct {
    const char *secret; /* the worker's, as it announced it in the catalog */
    int64_t tenant_id;
    bool pruning; /* whether anything may be skipped, or settled without being read */
    GbQuery query;
    GB_ARRAY(GbSegmentRef) segments;
    GB_ARRAY(GbBatchRef) batches;
    GbHiddenEvents hidden;
} GbTask;

/* What a worker has done so far for a task. Each segment of it counts in at most one way. */
typedef struct {
    uint64_t hot_rows;         /* in the batches that were scanned */
    uint64_t segments_pruned;  /* ruled out by block synopses, without opening them */
    uint64_t segments_settled; /* answered from summaries */
    uint64_t segments_opened;
    uint64_t blocks_total; /* in the opened segments */
    uint64_t blocks_opened;
    uint64_t bytes_read; /* of data and synopses, cached or not */
    uint64_t object_requests;
    uint64_t unusable_synopses; /* missing, damaged or of an unknown version */
} GbTaskStats;
