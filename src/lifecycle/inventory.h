/* What a store holds of the catalogs that have written to it, as its keys tell. */
#pragma once

#include "lifecycle/duty.h"
#include "catalog/recovery.h"

/* A key like tenant-1/EPOCH/dataset-2/NUMBER.EXTENSION. */
typedef struct {
    const char *key;
    const char *epoch;
    int64_t catalog; /* 0 for an instance's first, or else the id of the tenant that had it */
    int64_t dataset_id;
    int64_t number;
    int64_t written_at;
} GbStoredEntry;

typedef GB_ARRAY(GbStoredEntry) GbStoredEntries;

typedef struct {
    GbStoredEntries states; /* the latest of each dataset, the newest dataset first */
    GbStoredEntries segments;
} GbInventory;

typedef struct {
    GbObjectKeys own;   /* this instance's, which are passed over */
    const char *wanted; /* or NULL */
} GbEpochChoice;

/*
 * Of the wanted epoch. With none, each catalog must have just one with a journal: nothing in the
 * store can tell a catalog from a copy of it.
 */
bool inventory_take(const GbDutyContext *context, const GbEpochChoice *epochs,
                    GbInventory *inventory, GbError *error);
