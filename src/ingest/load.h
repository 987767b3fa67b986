/*
 * From a stream of text to prepared batches, on every core, in memory that does not grow with the
 * stream. Each core in turn cuts a chunk, parses it, and waits to hand it on in the input's order.
 */
#pragma once

#include "ingest/source.h"
#include "ingest/summary.h"
#include "ingest/writer.h"

/* The accepted events of one chunk. */
typedef struct {
    GbArena *arena; /* holds the batches */
    int64_t ingest_time;
    GB_ARRAY(const GbPreparedBatch *) batches;
} GbLoadedChunk;

/* Takes over the chunk's arena, even if it fails. Called on any thread, but one at a time. */
typedef bool GbChunkTaker(void *context, const GbLoadedChunk *chunk, GbError *error);

typedef struct {
    const GbInputFormat *format;
    GbParseOptions parsing;
    GbWrapping wrapping;
    int64_t ingest_time; /* 0 for the moment at which each chunk is read */
    size_t chunk_bytes;
    size_t growth_limit; /* on the sum of GbParseOutcome.growth; SIZE_MAX for none */
    GbChunkTaker *take;
    void *context;
} GbLoadOptions;

/*
 * Reads UTF-8 to its end. A rejected event is no failure. If the source fails, the whole events
 * before that are still handed on. The summary counts exactly the chunks that were taken.
 */
bool load_source(GbSource *source, const GbLoadOptions *options, GbLoadSummary *summary,
                 GbError *error);
