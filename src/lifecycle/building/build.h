/*
 * Building a segment: from sorted rows to verified objects in the store. It knows nothing of where
 * the rows came from, or of how the segment will be published.
 */
#pragma once

#include "catalog/layout.h"
#include "catalog/seals.h"
#include "ingest/schema.h"
#include "partition/arrange.h"
#include "store/store.h"

typedef struct {
    const char *tenant;
    const char *dataset;
    const GbLayout *layout;
    const GbSchema *schema; /* for the fields' ids */
    GbStore *store;
    GbIo *io;
} GbBuildSetting;

/* The blocks, times and partition of the segment that these rows will make. */
GbSegmentRecord build_outline(const GbBuildSetting *setting, GbArena *arena, GbPart rows);

/* Given that outline with an id and keys, stores both objects and completes it in the arena. */
bool build_segment(const GbBuildSetting *setting, GbArena *arena, GbPart rows,
                   GbSegmentRecord *segment, GbError *error);
