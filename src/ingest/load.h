/*
 * From a stream of text to prepared batches, on every core, in memory that does not grow with the
 * stream. Each core in turn cuts a chunk, parses it, and waits to hand it on in the input's order.
 */
#pragma once

#include "ingest/sources/bookmark.h"
#include "ingest/summary.h"
#include "ingest/writer.h"

/* The accepted events of one chunk. */
typedef struct {
    GbArena *arena; /* holds the batches */
    int64_t ingest_time;
    GB_ARRAY(const GbPreparedBatch *) batches;
    GbBookmark end; /* if the options have a marker */
} GbLoadedChunk;

/* Takes over the chunk's arena, even if it fails. Called on any thread, but one at a time. */
typedef bool GbChunkTaker(void *context, const GbLoadedChunk *chunk, GbError *error);

/* Told what became of each chunk, in order, and how much of the source had then been read. */
typedef void GbChunkObserver(void *context, const GbLoadSummary *chunk, double fraction);

typedef struct {
    const GbInputFormat *format;
    void *state; /* the format's, if it is not to start zeroed */
    GbParseOptions parsing;
    GbWrapping wrapping;
    int64_t ingest_time; /* 0 for the moment at which each chunk is read */
    size_t chunk_bytes;
    size_t chunk_records;    /* at most; 0 for the usual */
    size_t growth_limit;     /* on the sum of GbParseOutcome.growth; SIZE_MAX for none */
    bool guesses_time_field; /* for the summary */
    bool needs_time_field;   /* fails, handing on nothing, if none of the first events has the one
                                named */

    /* May be NULL. With it, the records in the first `loaded_length` bytes are cut but dropped. */
    GbBookmarker *marker;
    uint64_t loaded_length;

    GbChunkTaker *take;
    GbChunkObserver *observe; /* may be NULL */
    void *context;
} GbLoadOptions;

/*
 * Reads UTF-8 to its end. A rejected event is no failure. If the source fails, the whole events
 * before that are still handed on. The summary counts exactly the chunks that were taken.
 */
bool load_source(GbSource *source, const GbLoadOptions *options, GbLoadSummary *summary,
                 GbError *error);
