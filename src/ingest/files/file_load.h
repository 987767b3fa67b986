/*
 * Loading one file or stream into a dataset. A file's position commits with its events, so a load
 * that stops at any point goes on from there, and what is loaded is never stored again.
 */
#pragma once

#include "ingest/files/file.h"
#include "ingest/files/file_writer.h"

/* What the files of one command share. */
typedef struct {
    GbFileTarget target;
    GbFileHints hints;
    GbParseOptions parsing;
    GbWrapping wrapping;
    bool starts_over; /* whatever was loaded before */
} GbFileSettings;

/* Told of a load as it goes, on any thread but one at a time. `name` is that of the file read. */
typedef struct {
    void (*note)(void *context, const char *name, const char *text);
    void (*advance)(void *context, const char *name, const GbLoadSummary *chunk, double fraction);
    void *context;
} GbFileObserver;

typedef struct {
    GbArena *arena;
    const GbFileSettings *settings;
    GbFileObserver observer;
    GbFileWriter writer;
    bool is_under_way; /* events of this path are stored, so a missing time field is no typo */
} GbFileLoad;

GbFileLoad *file_load_create(GbArena *arena, const GbFileSettings *settings,
                             GbFileObserver observer);

/* What messages call it. */
const char *file_load_name(const char *path);

/* Loads what is not yet loaded. Standard input, which is "-", and pipes are loaded whole. */
bool file_load_path(GbFileLoad *load, const char *path, GbError *error);

/* The steps of that, for following a file. */

/* Takes up the position of this path. */
bool file_load_resume(GbFileLoad *load, const char *path, GbError *error);

/* Whether an open file starts with what was loaded. It leaves the descriptor at the start. */
bool file_load_match(GbFileLoad *load, int descriptor, GbBookmarkMatch *match, GbError *error);

/* From now on nothing counts as loaded. */
void file_load_rewind(GbFileLoad *load);

/* Loads from the position on, and closes the source. `descriptor` is as for input_file_decode. */
bool file_load_source(GbFileLoad *load, const char *name, GbSource *source, int descriptor,
                      GbError *error);

/* The same for an open file or stream, up to its present end. */
bool file_load_descriptor(GbFileLoad *load, const char *name, int descriptor, GbError *error);
