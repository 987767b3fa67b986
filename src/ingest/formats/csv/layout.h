/* How a table is laid out, judged from its start: separator, header, and what each column holds. */
#pragma once

#include "ingest/formats/csv/cell.h"
#include "ingest/formats/csv/split.h"
#include "ingest/tally.h"

#define GB_CSV_SAMPLE_BYTES GB_MIB

typedef struct {
    GbBytes key; /* its distinct name, as JSON */
    const char *path;
    bool is_named; /* by the header */

    bool is_text;            /* even its cells that look like numbers */
    GbValueKind number_kind; /* if words are among its numbers, and may come first; else null */
    GbDecimalMark mark;
} GbCsvColumn;

typedef struct {
    GbBytes text;
    bool is_whole;      /* nothing follows it */
    char separator;     /* preferred if the rows do not show another */
    GbDecimalMark mark; /* if the user named one */
} GbCsvSample;

typedef GB_ARRAY(const char *) GbNotes;

typedef struct {
    GbCsvDialect dialect; /* with a column for each of its `max_width` cells */
    GbCsvColumn *columns;
    size_t min_width;
    GbBytes header;     /* empty if there is none */
    size_t body_offset; /* of the first row below it */
    uint64_t body_line;
} GbCsvLayout;

/* Whether text that nobody called a table is plainly one: a row of names, then rows as wide. */
bool csv_layout_is_plain(GbCsvSample sample);

/* Fills in all but what the columns hold. Notes say what the user may not expect. */
bool csv_layout_find(GbArena *arena, GbCsvReader *reader, GbCsvSample sample, GbCsvLayout *layout,
                     GbNotes *notes, GbError *error);
