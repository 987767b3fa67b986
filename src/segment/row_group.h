/* The chunks of one sealed block, each fetched and decoded at most once. */
#pragma once

#include "segment/block.h"
#include "segment/layout.h"
#include "segment/parquet/chunk_reader.h"

typedef struct {
    GbArena *arena;
    GbArena *results; /* for what the read under way makes of the chunks */
    const GbSegmentIndex *index;
    const GbBlockEntry *entry;
    GbCache *cache;
    GbIo *io;
    GbBytes *fetched;        /* for each chunk; NULL data until it is */
    GbChunkReader **readers; /* for each chunk; NULL until it is opened */
} GbRowGroup;

GbRowGroup row_group_open(GbArena *arena, const GbSegmentIndex *index, size_t number,
                          GbCache *cache, GbIo *io);

/* Gets the chunks for these fields that it does not have yet, all in one go. */
bool row_group_fetch(GbRowGroup *group, const GbField *fields, size_t count, GbError *error);

/* A fetched chunk with its dictionary, and the pages of `rows` loaded. */
GbChunkReader *row_group_load(GbRowGroup *group, size_t chunk, GbRows rows, GbError *error);

/* The same for a chunk that is not repeated, as a vector of its Parquet type. */
bool row_group_select(GbRowGroup *group, size_t chunk, GbRows rows, GbVector *vector,
                      GbError *error);

/* Fills the error for a chunk that cannot be right, and returns false. */
bool row_group_damaged(const GbRowGroup *group, size_t chunk, GbError *error);
