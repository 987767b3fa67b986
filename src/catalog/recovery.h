/*
 * Rebuilding datasets from the journal, as the administrator: sql/recovery/recovery.sql explains
 * it.
 */
#pragma once

#include "catalog/connection.h"

typedef GB_ARRAY(const char *) GbObjectKeys;

typedef struct {
    GbBytes json;
    const char *tenant;
    const char *dataset;
    const char *taken_at;
    GbObjectKeys published; /* the keys of Parquet objects */
    GbObjectKeys retired;
} GbDatasetState;

bool catalog_own_epoch(GbCatalog *catalog, GbArena *arena, const char **epoch, GbError *error);

/* Fills in the rest of a state from its JSON. */
bool catalog_describe_state(GbCatalog *catalog, GbArena *arena, GbDatasetState *state,
                            GbError *error);

/* These three belong in one transaction. The id is 0 if the dataset's name is taken. */
bool catalog_recover_dataset(GbCatalog *catalog, GbArena *arena, const GbDatasetState *state,
                             int64_t *dataset_id, GbError *error);
bool catalog_recover_segment(GbCatalog *catalog, int64_t dataset_id, GbBytes record,
                             GbError *error);
bool catalog_finish_recovery(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                             const GbDatasetState *state, int64_t *event_count, GbError *error);
