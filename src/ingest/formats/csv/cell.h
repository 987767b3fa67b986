/* What a table's cell stands for. Numbers are respelt as JSON, and never pass through a double. */
#pragma once

#include "common/buffer.h"

typedef enum {
    GB_MARK_UNKNOWN,
    GB_MARK_POINT, /* 1,234.5 */
    GB_MARK_COMMA, /* 1.234,5 */
} GbDecimalMark;

typedef enum {
    GB_CSV_EMPTY,
    GB_CSV_TEXT,
    GB_CSV_CODE, /* digits that a number would not give back, such as 01234 */
    GB_CSV_BOOLEAN,
    GB_CSV_INTEGER,
    GB_CSV_POINT_NUMBER,
    GB_CSV_COMMA_NUMBER,
    GB_CSV_AMBIGUOUS_NUMBER, /* 1.234 or 1,234 */
    GB_CSV_KIND_COUNT,
} GbCsvKind;

GbCsvKind csv_cell_kind(GbBytes cell);

bool csv_cell_is_number(GbCsvKind kind);

/* Appends a cell of that kind as JSON. The mark settles an ambiguous number, and must be known. */
void csv_cell_append(GbBuffer *out, GbBytes cell, GbCsvKind kind, GbDecimalMark mark);
