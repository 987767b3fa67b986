/* The hot tail and its idempotency keys: what the gateway writes and the keeper reads. */
#pragma once

#include "catalog/connection.h"
#include "event/batch.h"

/* How many values of one kind a registered field has in a batch or a segment. */
typedef struct {
    int32_t field_id;
    int32_t kind;
    int32_t count;
} GbKindCount;

typedef GB_ARRAY(GbKindCount) GbKindCounts;

/* Such counts as the three arrays that the catalog keeps. */
typedef struct {
    GbParam fields;
    GbParam kinds;
    GbParam counts;
} GbCountParams;

GbCountParams catalog_count_params(GbArena *arena, const GbKindCounts *list);

typedef struct {
    int64_t first_event_id;
    int64_t ingest_time;
    GbBytes blob;
} GbStoredBatch;

typedef GB_ARRAY(GbStoredBatch) GbStoredBatches;

/* What a request left under its idempotency key. */
typedef struct {
    bool exists;
    GbSha256 body_hash;
    GbBytes reply;
} GbReceipt;

/* Finds or creates the dataset, and keeps it from being dropped until the transaction ends. */
bool catalog_open_dataset(GbCatalog *catalog, GbArena *arena, int64_t tenant_id, const char *name,
                          int64_t *dataset_id, int64_t *revision, GbError *error);

bool catalog_hot_bytes(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, uint64_t *bytes,
                       GbError *error);

typedef struct {
    const GbBatch *batch;
    int64_t ingest_time;
    bool needs_schema;   /* which ends with catalog_set_counts */
    GbKindCounts counts; /* if it does not */
} GbNewBatch;

/* In one statement, as the last step before the commit. Their ids follow one another. */
bool catalog_store_batches(GbCatalog *catalog, int64_t dataset_id, const GbNewBatch *batches,
                           size_t count, int64_t *first_event_id, GbError *error);
bool catalog_set_counts(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                        int64_t first_event_id, const GbKindCounts *counts, GbError *error);

bool catalog_find_receipt(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, const char *key,
                          GbReceipt *receipt, GbError *error);

/* Stores the receipt, unless another request got there first: then `earlier` exists. */
bool catalog_take_key(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, const char *key,
                      const GbReceipt *receipt, GbReceipt *earlier, GbError *error);

/* Appends the batches that start at these ids and are still there, in order of id. */
bool catalog_read_batches(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                          const int64_t *first_ids, size_t count, GbStoredBatches *batches,
                          GbError *error);

/* Appends the oldest few batches that need schema work. */
bool catalog_read_batches_needing_schema(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                                         GbStoredBatches *batches, GbError *error);

/* The first event ids of the batches that are not marked as damaged. */
bool catalog_unmarked_batches(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                              GbIdList *first_ids, GbError *error);

/* Takes a batch out of sealing and schema work. */
bool catalog_mark_damaged(GbCatalog *catalog, int64_t dataset_id, int64_t first_event_id,
                          const char *reason, GbError *error);
