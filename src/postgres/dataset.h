/*
 * A dataset in the catalog, through the functions of sql/query/scan.sql. They run as the owner of
 * its table, as PostgreSQL has checked the user's rights on that, and reading writes nothing.
 */
#pragma once

#include "postgres/bridge.h"

#include <utils/snapshot.h>

#include "event/batch.h"
#include "query/predicate.h"
#include "synopsis/summary.h"

typedef struct {
    int64 id;
    Oid owner;
    Snapshot snapshot; /* one for all reads, so that each event is seen exactly once */
} GbDataset;

/* Of the published segments. */
typedef struct {
    int64 segment_count;
    int64 row_count;
    int64 bytes;
} GbTotals;

enum {
    GB_HOST_ROOM = 256,
    GB_SECRET_ROOM = 128,
};

/* It points to nothing, so a copy lasts. */
typedef struct {
    char host[GB_HOST_ROOM];
    int port;
    char name[GB_HOST_ROOM + sizeof("[]:65535")];
    char secret[GB_SECRET_ROOM];
    bool uses_tls;
    uint32 threads;
    uint64 cache_id;
} GbWorkerAddress;

/* One that has restarted is another. */
static inline bool is_same_worker(const GbWorkerAddress *a, const GbWorkerAddress *b)
{
    return strcmp(a->secret, b->secret) == 0;
}

typedef GB_ARRAY(GbSegmentRef) GbSegmentRefs;
typedef GB_ARRAY(GbBatchRef) GbBatchRefs;
typedef GB_ARRAY(GbWorkerAddress) GbWorkerAddresses;

#define GB_ALL_TIME ((GbTimeSpan){PG_INT64_MIN, PG_INT64_MAX})
#define GB_ALL_SEGMENTS PG_INT64_MAX

GbDataset dataset_of_table(Oid table, Snapshot snapshot);

GbTotals dataset_totals(const GbDataset *dataset);

/* The newest `most` that overlap the span, in the order of their ids, without summaries. */
GbSegmentRefs dataset_segments(GbArena *arena, const GbDataset *dataset, GbTimeSpan span,
                               int64 most);

/* Gives each segment its summaries of these paths. They must be in the order of their ids. */
void dataset_read_summaries(GbArena *arena, const GbDataset *dataset, GbSegmentRef *segments,
                            size_t count, GbPathList paths);

GbBatchRefs dataset_batches(GbArena *arena, const GbDataset *dataset, GbTimeSpan span);
void dataset_append_blob(const GbDataset *dataset, const GbBatchRef *batch, GbBuffer *out);

/* Those alive now, whatever the snapshot; the newest first. */
GbWorkerAddresses dataset_workers(GbArena *arena, const GbDataset *dataset);

/* Whether its database has other tenants. */
bool dataset_has_neighbours(const GbDataset *dataset);

/* Before a statement's first batch. A tenant that may not write now is an error. */
void dataset_begin_insert(const GbDataset *dataset);

/* Returns the id of the batch's first event. A full hot tail is an error. */
int64 dataset_add_batch(const GbDataset *dataset, const GbBatch *batch, int64 ingest_time);
