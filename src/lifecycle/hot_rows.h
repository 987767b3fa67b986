/* Reading claimed batches out of the hot tail, as the rows that segments are built from. */
#pragma once

#include "catalog/seals.h"
#include "event/pivot.h"

typedef struct {
    GB_ARRAY(GbEventRef) rows; /* in order of id */
    GbIdList batch_ids;        /* of the batches that they came from */
    size_t build_bytes;        /* about what building segments of them takes on top */
    size_t arena_count;
    GbArena **arenas; /* one for each core, with the events that it decoded */
} GbHotRows;

/*
 * Decodes the oldest batches on every core, as many as the policy lets one seal take. Call
 * hot_rows_release afterwards, even if it fails.
 */
bool hot_rows_read(GbCatalog *catalog, GbArena *arena, const GbSealClaim *claim, GbHotRows *hot,
                   GbError *error);

void hot_rows_release(GbHotRows *hot);
