/*
 * Rows on their way to a person or a program. A cell is text as PostgreSQL prints it, or NULL;
 * its column says what it becomes in JSON.
 */
#pragma once

#include "common/buffer.h"

typedef enum {
    GB_CELL_TEXT,
    GB_CELL_NUMBER,    /* NaN and the infinities become strings */
    GB_CELL_SIZE,      /* a number of bytes, which a table shows with a unit */
    GB_CELL_BOOLEAN,   /* "t" or "f" */
    GB_CELL_TIMESTAMP, /* becomes ISO 8601 */
    GB_CELL_JSON,
} GbCellKind;

typedef struct {
    const char *name;
    GbCellKind kind;
    bool is_array; /* of cells of that kind */
} GbHeading;

/* Appends the row as a JSON object on one line, and a newline. */
void row_append_json(GbBuffer *out, const GbHeading *headings, const char *const *cells,
                     size_t count);
