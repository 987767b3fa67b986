/* The queue of objects to delete, and the catalog's own housekeeping. */
#pragma once

#include "catalog/connection.h"

typedef struct {
    int64_t id;
    const char *key;
    const char *synopsis_key;
} GbDoomedSegment;

typedef GB_ARRAY(GbDoomedSegment) GbDoomedSegments;

/* Appends some segments that are DELETING, having moved there those whose time has come. */
bool catalog_segments_to_delete(GbCatalog *catalog, GbArena *arena, GbDoomedSegments *segments,
                                GbError *error);
bool catalog_finish_deleting(GbCatalog *catalog, int64_t segment_id, GbError *error);

/* Removes expired idempotency keys and leases, and what is left of dropped datasets. */
bool catalog_tidy(GbCatalog *catalog, GbError *error);
