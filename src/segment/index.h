/* A segment's index: its columns, its blocks, and where each column chunk lies. Immutable. */
#pragma once

#include "event/reading.h"
#include "store/cache.h"

typedef struct GbSegmentIndex GbSegmentIndex;

typedef struct {
    uint32_t row_count;
    int64_t min_time;
    int64_t max_time;
} GbBlockInfo;

/* Decodes the bytes at a segment's `index` extent. Borrows nothing. */
GbSegmentIndex *segment_index_decode(GbArena *arena, const char *key, GbBytes bytes,
                                     GbError *error);

size_t segment_block_count(const GbSegmentIndex *index);
GbBlockInfo segment_block_info(const GbSegmentIndex *index, size_t block);

typedef GB_ARRAY(GbCacheRead) GbCacheReadList;

/* Appends the chunks that reading these fields from a block needs, for a prefetch. */
void segment_list_chunks(GbArena *arena, const GbSegmentIndex *index, size_t block,
                         const GbField *fields, size_t field_count, GbCacheReadList *reads);
