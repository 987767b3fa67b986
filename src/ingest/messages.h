/*
 * Batches from messages, such as Kafka's records. Each message is read on its own, as a small file
 * of JSON would be, so a broken one never harms its neighbours. A reader belongs to one thread.
 */
#pragma once

#include "ingest/load.h"

typedef struct GbMessageReader GbMessageReader;

typedef struct {
    int64_t event_count;
    const char *fault; /* why some or all of it was rejected, or NULL; in the chunk's arena */
    unsigned warnings; /* as in GbParseOutcome */
    size_t bytes;      /* that it took, once decompressed and written out */
} GbMessageOutcome;

/* Borrows the options. Adds batches to the chunk, whose owner may empty it between them. */
GbMessageReader *message_reader_create(const GbParseOptions *options, GbLoadedChunk *chunk);
void message_reader_destroy(GbMessageReader *reader);

/* Borrows nothing. Events without a time field get `time`, and no warning. */
GbMessageOutcome message_reader_add(GbMessageReader *reader, GbBytes message, int64_t time);

/* Adds the last batch to the chunk. */
void message_reader_flush(GbMessageReader *reader);
