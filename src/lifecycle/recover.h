/* Rebuilding a lost catalog from the journal in the store. It writes nothing there. */
#pragma once

#include "catalog/recovery.h"
#include "lifecycle/inventory.h"

typedef struct {
    const GbDatasetState *state;
    bool was_there; /* so nothing was done */
    uint64_t segment_count;
    int64_t event_count;
} GbRecoveredDataset;

typedef struct {
    /* Gives the tenant's catalog, which lasts until the next call. */
    GbCatalog *(*ensure_tenant)(void *context, const char *name, bool has_own_database,
                                GbError *error);
    void (*on_dataset)(void *context, const GbRecoveredDataset *dataset);
    /* A state or a record that cannot be read, so that a dataset or a segment is left out. */
    void (*on_damage)(void *context, const char *problem);
    /* A Parquet object that the journal says nothing of. */
    void (*on_unknown)(void *context, const char *key);
    void *context;
} GbRecoveryListener;

/* As the administrator. Each dataset is one transaction, so it may be run again. */
bool recover_catalog(const GbDutyContext *context, const GbEpochChoice *epochs,
                     const GbRecoveryListener *listener, GbError *error);
