/* What workers are to keep in their caches, by the policies' warm_fields. */
#pragma once

#include "catalog/connection.h"
#include "common/extent.h"
#include "query/expr.h"

/* It changes with those segments, and is 0 if no dataset has such fields. */
bool catalog_warm_revision(GbCatalog *catalog, GbArena *arena, int64_t *revision, GbError *error);

typedef struct {
    const char *key;
    GbExtent index;
    GbFieldList fields;
} GbWarmSegment;

typedef GB_ARRAY(GbWarmSegment) GbWarmSegments;

/* Appends them, the most wanted first. */
bool catalog_segments_to_warm(GbCatalog *catalog, GbArena *arena, GbWarmSegments *segments,
                              GbError *error);
