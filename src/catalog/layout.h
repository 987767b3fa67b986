/* All that a policy says about how segments are built. sql/datasets/layout.sql explains changes. */
#pragma once

#include "catalog/connection.h"
#include "partition/arrange.h"
#include "segment/writer.h"
#include "synopsis/policy.h"

typedef struct {
    int32_t version;
    size_t segment_rows;
    size_t block_rows;
    int compression_level;
    GbColumnPolicy columns;
    GbSynopsisPolicy synopses;
    GbKeyPolicy keys;
    GbPathList warm_fields;
} GbLayout;

#define GB_NO_CHANGES "[]"

/* That of a version of the policy, as it would be after a JSON list of changes. */
bool catalog_layout(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, int32_t version,
                    const char *changes, GbLayout *layout, GbError *error);
