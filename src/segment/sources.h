/* Where in a sealed block the values of a field may lie, as far as the index can tell. */
#pragma once

#include "segment/layout.h"

typedef struct {
    const GbColumn *column; /* at the path, if it has values in the block */
    const GbColumn *inner;  /* those inside the path, if the reading needs them */
    size_t inner_count;
    bool in_residual;
} GbSources;

/* For a JSON Pointer no deeper than GB_MAX_PATH_DEPTH. */
GbSources sources_find(const GbSegmentIndex *index, const GbBlockEntry *block, GbField field);

/* Sets `needed` for each chunk that reading the field may take. */
void sources_mark_chunks(const GbSegmentIndex *index, const GbBlockEntry *block, GbField field,
                         bool *needed);

static inline bool chunk_has_values(const GbBlockEntry *block, size_t chunk)
{
    return block->chunks[chunk].shape.value_count > 0;
}
