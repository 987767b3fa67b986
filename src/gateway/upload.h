/* What the routes that store events share. A request's events are stored together or not at all. */
#pragma once

#include "gateway/route.h"
#include "ingest/load.h"

typedef struct {
    GbRequest *request;
    GbBytes body;         /* decompressed */
    GbWriteRequest write; /* the route adds the maker of its reply */
    GbLoadSummary summary;
    size_t claimed;
    GB_ARRAY(GbArena *) chunk_arenas;
    GB_ARRAY(const GbPreparedBatch *) batches;
} GbUpload;

/* Claims the memory for the body and for parsing it. Close the upload even if this fails. */
bool upload_open(GbUpload *upload, GbRequest *request, const char *dataset, GbError *error);
void upload_close(GbUpload *upload);

/* Raises the claim, for a body whose events have proved to be of this size. */
bool upload_claim_for_size(GbUpload *upload, size_t size, GbError *error);

/* Parses the events into the upload's chunks. Fills in the options that say where they go. */
bool upload_load(GbUpload *upload, GbSource *source, GbLoadOptions *options, GbError *error);

/* Stores the chunks, if there are any, and appends the reply. Honours Idempotency-Key. */
bool upload_commit(GbUpload *upload, GbBuffer *reply, GbError *error);
