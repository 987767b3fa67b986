/* Calls onto the catalog's functions, which the wrapper makes as the owner of a dataset's table. */
#pragma once

#include "postgres/bridge.h"

#include <executor/spi.h>

#include "common/runs.h"

enum {
    GB_MAX_STATEMENT_ARGUMENTS = 8,
};

/* Static, so that it is planned once for each backend. */
typedef struct {
    const char *text;
    Oid types[GB_MAX_STATEMENT_ARGUMENTS];
    SPIPlanPtr plan;
} GbStatement;

/* Returns the number of rows, which last until SPI_finish. With no snapshot it may write. */
uint64 statement_run(GbStatement *statement, Oid owner, Snapshot snapshot, Datum *arguments);

/* The same, for a reader of what is true now rather than in the query's snapshot. */
uint64 statement_run_on_latest(GbStatement *statement, Oid owner, Datum *arguments);

/* Columns count from 1. A NULL is an error. */
Datum datum_cell(uint64 row, int column);
int64 integer_cell(uint64 row, int column);
int64 time_cell(uint64 row, int column);
GbBytes bytes_cell(GbArena *arena, uint64 row, int column);

/* Pushes the ranges of a bounded int8multirange, or a tstzmultirange with its ends included. */
void runs_cell(GbArena *arena, uint64 row, int column, GbRuns *runs);

Datum time_argument(int64 time);

/* Serves for bytea too. */
Datum bytes_argument(GbBytes bytes);
