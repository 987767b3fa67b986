/* From the rows of a table to their cells, by DuckDB. */
#pragma once

#include "executor/duckdb/csv_reader.h"
#include "ingest/format.h"
#include "ingest/formats/csv/row.h"

/* `cells` are without quotes and the spaces around them, and last only for the call. */
typedef void GbCellTaker(void *context, GbRecord *record, const GbBytes *cells);

/*
 * Has DuckDB read the records that have no fault, as `max_width` cells each. One that it refuses
 * gets a fault, and one that is not UTF-8 is mended and gets a warning.
 */
bool csv_split(GbCsvReader *reader, const GbCsvDialect *dialect, GbRecord *records, size_t count,
               GbCellTaker *take, void *context, GbError *error);
