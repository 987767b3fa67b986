/* DuckDB's CSV reader, on rows in memory. Any number of threads may use one reader at a time. */
#pragma once

#include "common/arena.h"
#include "common/error.h"

typedef struct GbCsvReader GbCsvReader;

typedef struct {
    GbBytes text;   /* valid UTF-8: rows of exactly `width` cells, each ended by a line feed */
    char separator; /* a punctuation mark other than a quote, or a tab */
    size_t width;
} GbCsvText;

/* The cells are without their quotes, and last only for the call. */
typedef void GbCsvRowTaker(void *context, const GbBytes *cells);

GbCsvReader *csv_reader_open(GbArena *arena, GbError *error);

/* Accepts NULL. */
void csv_reader_close(GbCsvReader *reader);

/* Gives the rows in order, leaving out any that are malformed. */
bool csv_reader_read(GbCsvReader *reader, GbCsvText rows, GbCsvRowTaker *take, void *context,
                     GbError *error);
