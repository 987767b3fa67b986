/* From a worker's row to the values of a tuple. */
#pragma once

#include "postgres/spec.h"

typedef struct GbRowReader GbRowReader;

/* For rows of the query that spec_translate made. It lives in the current memory context. */
GbRowReader *row_reader_create(const GbScanSpec *spec, const GbQuery *query);

/* Sets what the spec outputs, in the current memory context, and leaves the rest as it is. */
void row_read(GbRowReader *reader, const GbDatum *row, Datum *values, bool *nulls);
