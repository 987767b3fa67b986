/* Commits the chunks of one file, each exactly once, waiting out a catalog that is down or full. */
#pragma once

#include "catalog/files.h"
#include "ingest/load.h"

typedef struct {
    GbWriter *writer;
    const char *catalog; /* the writer's connection string */
    int64_t tenant_id;
    const char *dataset;
    bool waits_for_ever; /* or until a shutdown, rather than for a minute */
} GbFileTarget;

typedef struct {
    const GbFileTarget *target;
    const char *path;     /* absolute; NULL for a stream, which has no position */
    const char *encoding; /* as the user named it, or NULL */
    GbFilePosition position;
    const GbExpectedColumn *columns; /* as in GbWriteRequest */
    GbInternTable warnings; /* the first distinct ones, as every chunk may bring the same */
} GbFileWriter;

/* Names the file, and reads its position from the catalog. */
bool file_writer_resume(GbFileWriter *writer, GbArena *arena, const char *path, GbError *error);

/* A GbChunkTaker. It fails with GB_ERROR_CONFLICT if another load has moved the position. */
bool file_writer_commit(GbFileWriter *writer, const GbLoadedChunk *chunk, GbError *error);
