/* DuckDB's Parquet reader, for files that others wrote. It gives each row as a JSON object. */
#pragma once

#include "common/buffer.h"
#include "common/error.h"
#include "common/limits.h"

typedef struct GbParquetReader GbParquetReader;

/* The descriptor is of a regular file, and must stay open. */
GbParquetReader *parquet_reader_open(GbArena *arena, int descriptor, const GbLimits *limits,
                                     GbError *error);

/* Accepts NULL. */
void parquet_reader_close(GbParquetReader *reader);

/*
 * Appends the next row as one line, or nothing after the last. Of a row past the limit of an event,
 * it appends only enough to show that it is.
 */
bool parquet_reader_next(GbParquetReader *reader, GbBuffer *out, GbError *error);

/* The share of the rows that have been read. */
double parquet_reader_fraction(const GbParquetReader *reader);
