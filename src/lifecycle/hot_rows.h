/* Reading claimed batches out of the hot tail, as the rows that segments are built from. */
#pragma once

#include "catalog/connection.h"
#include "event/pivot.h"

typedef struct {
    GB_ARRAY(GbEventRef) rows; /* in order of id */
    size_t arena_count;
    GbArena **arenas; /* one for each core, with the events that it decoded */
} GbHotRows;

/* Decodes on every core. Call hot_rows_release afterwards, even if it fails. */
bool hot_rows_read(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                   const GbIdList *first_ids, GbHotRows *hot, GbError *error);

void hot_rows_release(GbHotRows *hot);
