/* From the bytes of a user's file to text, and the format that the text is in. */
#pragma once

#include "ingest/formats/csv/csv.h"

/* Each is as the user gave it, or NULL. */
typedef struct {
    const char *format;
    const char *encoding;
    const char *decimal_mark;
} GbFileHints;

typedef struct {
    GbArena *arena;
    const char *name;
    const GbFileHints *hints;
    GbSource *source;
    GbLoadOptions options;

    bool is_parquet;
    bool is_otlp;
    const GbExpectedColumn *columns; /* that its format promises, or NULL */
    GbCsvReader *reader;
    GbCsvTable *table;
    GbNotes notes;
} GbInputFile;

bool file_hints_check(const GbFileHints *hints, GbError *error);

/*
 * Given the first five members, makes the source give UTF-8: decompressed, decoded, and for
 * Parquet, as NDJSON. OTLP becomes its frames. `descriptor` is of a regular file with the source's
 * bytes, or -1.
 */
bool input_file_decode(GbInputFile *file, int descriptor, GbError *error);

/* Then sets the options for its format, which the user, its name or its start tells. */
bool input_file_choose_format(GbInputFile *file, GbError *error);

/* Closes the source too. */
void input_file_close(GbInputFile *file);
