/*
 * Where the rows of a table end. Knowing that before DuckDB reads them gives each row its line,
 * lets a load stop and resume between any two, and keeps a stray quote from swallowing the rest.
 */
#pragma once

#include "common/bytes.h"

typedef struct {
    char separator;
    size_t max_width; /* no cell after so many may hold anything */
    size_t max_bytes;
} GbCsvDialect;

typedef enum {
    GB_ROW_SOUND,
    GB_ROW_TOO_WIDE,
    GB_ROW_BAD_QUOTE,
    GB_ROW_TOO_LONG, /* its first line goes on past `length` */
} GbRowFault;

typedef struct {
    GbBytes text;  /* without the line end. Of a faulty row, only the first line */
    size_t length; /* with it */
    size_t line_count;
    GbRowFault fault;

    size_t cell_count;
    size_t filled_count;  /* of the cells that hold more than spaces */
    size_t filled_width;  /* the cells up to the last of those */
    size_t filled_length; /* their bytes */
} GbCsvRow;

/* Finds the row that the text starts with; false if there is none, or its end is not in sight. */
bool csv_row_find(GbBytes text, bool is_last, const GbCsvDialect *dialect, GbCsvRow *row);
