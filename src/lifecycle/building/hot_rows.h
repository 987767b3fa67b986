/* Reading claimed batches out of the hot tail, as the rows that segments are built from. */
#pragma once

#include "catalog/seals.h"
#include "lifecycle/building/loaded_rows.h"

typedef struct {
    GbLoadedRows loaded; /* in order of id */
    GbIdList batch_ids;  /* of the batches that they came from */
    size_t build_bytes;  /* about what building segments of them takes on top */
} GbHotRows;

/*
 * Decodes the oldest batches on every core, as many as the policy lets one seal take. Release
 * `hot->loaded` afterwards, even if it fails.
 */
bool hot_rows_read(GbCatalog *catalog, GbArena *arena, const GbSealClaim *claim, GbHotRows *hot,
                   GbError *error);
