/* What each column of a table holds, by the vote of its first cells. */
#pragma once

#include "ingest/formats/csv/layout.h"

/* Fills in what each column holds. It fails if the rows leave a number ambiguous. */
bool csv_columns_judge(GbCsvReader *reader, GbCsvLayout *layout, GbRecord *rows, size_t count,
                       GbDecimalMark given_mark, GbError *error);

/* Says that the cell may be either of two numbers, and how to settle that. */
const char *csv_columns_ambiguity(GbArena *arena, const GbCsvColumn *column, GbBytes cell);

/* For a cell such as 1.234: the column's mark, or else the one that its separator makes usual. */
GbDecimalMark csv_columns_mark(const GbCsvLayout *layout, const GbCsvColumn *column,
                               GbBytes ambiguous);
