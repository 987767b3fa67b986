/* Rows on standard output, as a table, CSV or one JSON object a line, in bounded memory. */
#pragma once

#include "common/error.h"
#include "common/row.h"
#include "catalog/values.h"

typedef enum {
    GB_FORMAT_TABLE,
    GB_FORMAT_CSV,
    GB_FORMAT_JSON,
} GbFormat;

typedef struct GbReport GbReport;

bool report_parse_format(const char *name, GbFormat *format, GbError *error);

/* Borrows the headings. */
GbReport *report_start(GbArena *arena, GbFormat format, const GbHeading *headings, size_t count);

/* One cell for each heading. */
void report_row(GbReport *report, const char *const *cells);

/* Each row of a result whose columns are text, one for each heading. */
void report_result(GbReport *report, const GbResult *result);

/* Writes the rows that a table has held back. More may follow, under the same widths. */
void report_finish(GbReport *report);

/* One cell. As in PostgreSQL's CSV, empty text is "", so that nothing at all can be NULL. */
void report_append_csv(GbBuffer *line, const char *text);
