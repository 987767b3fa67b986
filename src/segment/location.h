/* Telling another reader of Parquet which chunks of a segment to fetch, and what they hold. */
#pragma once

#include "segment/index.h"

typedef struct {
    size_t number;
    bool all_match;
    bool may_hide;
    const GbField *fields; /* to be read from it */
    size_t field_count;
} GbLocatedBlock;

/* Appends a read plan's members "row_groups" and "columns" for a file. See docs/engines.md. */
void location_append_json(GbBuffer *out, const GbSegmentIndex *index, const GbLocatedBlock *blocks,
                          size_t count);
