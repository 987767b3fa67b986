/* Reading published segments back, as the rows that segments are built from. */
#pragma once

#include "catalog/compaction.h"
#include "lifecycle/building/loaded_rows.h"
#include "lifecycle/duty.h"
#include "segment/index.h"

typedef struct {
    GbLoadedRows loaded; /* segment by segment, in their stored order */
    GB_ARRAY(GbBlockInfo) blocks;
    int64_t unreadable_id; /* of the segment that is missing or damaged, if that is the failure */
} GbSealedRows;

/*
 * Proves each object by its SHA-256, and decodes on every core. Release `sealed->loaded`
 * afterwards, even if it fails.
 */
bool sealed_rows_read(const GbDutyContext *context, const GbSourceSegments *sources,
                      GbSealedRows *sealed, GbError *error);

/* The rows of one segment, as they were when it was built. */
GbPivot *sealed_rows_pivot(GbArena *arena, const GbSealedRows *sealed);
