/* Reading published segments back, as the rows that segments are built from. */
#pragma once

#include "catalog/compaction.h"
#include "lifecycle/duty.h"
#include "lifecycle/loaded_rows.h"

/*
 * Proves each object by its SHA-256, decodes on every core, and appends the rows segment by
 * segment. If one of the segments is missing or damaged, `unreadable_id` becomes its id.
 */
bool sealed_rows_read(const GbDutyContext *context, const GbSourceSegments *sources,
                      GbLoadedRows *loaded, int64_t *unreadable_id, GbError *error);
