/* What a store holds of the catalogs that have written to it, as its keys tell. */
#pragma once

#include "lifecycle/duty.h"

/* A key like tenant-1/EPOCH/dataset-2/NUMBER.EXTENSION. */
typedef struct {
    const char *key;
    const char *epoch;
    int64_t dataset_id;
    int64_t number;
    int64_t written_at;
} GbStoredEntry;

typedef GB_ARRAY(GbStoredEntry) GbStoredEntries;

typedef struct {
    GbStoredEntries states; /* the latest of each dataset, the newest dataset first */
    GbStoredEntries segments;
} GbInventory;

/*
 * Of the epoch `wanted`. If that is NULL, there must be just one with a journal, besides `own`:
 * nothing in the store can tell a catalog from a copy of it.
 */
bool inventory_take(const GbDutyContext *context, const char *own, const char *wanted,
                    GbInventory *inventory, GbError *error);
