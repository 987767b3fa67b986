/* One transaction that stores the waiting requests of one dataset. Private to the writer. */
#pragma once

#include "ingest/schema.h"
#include "ingest/writer.h"

struct GbPreparedBatch {
    GbBatch batch;
    GbKindTally tally;
};

/* A request whose caller waits, and lends its arena meanwhile. */
typedef struct GbPendingWrite {
    struct GbPendingWrite *next;
    const GbWriteRequest *request;
    GbArena *arena;

    GbBytes reply;
    GbError error; /* of kind GB_OK if the request is stored */
    bool is_done;
} GbPendingWrite;

/* What is remembered of a dataset from one commit to the next. Zeroed, it knows nothing. */
typedef struct {
    GbSchema schema;
    uint64_t hot_bytes; /* as last measured, plus what we have added since */
    int64_t measured_at;
} GbDatasetMemory;

/* Gives each write in the list its reply or its error. */
void commit_writes(GbCatalog *catalog, GbDatasetMemory *dataset, GbPendingWrite *writes);
