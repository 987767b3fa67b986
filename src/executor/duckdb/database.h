/* Starting DuckDB, in memory. Whatever the settings, it neither installs nor loads an extension. */
#pragma once

#include <duckdb.h>

#include "common/bytes.h"
#include "common/error.h"

typedef struct {
    const char *name;
    const char *value;
} GbDatabaseSetting;

bool database_open(const GbDatabaseSetting *settings, size_t count, duckdb_database *database,
                   GbError *error);

/* For reading users' files: in bounded memory, in their order, and on the caller's thread. */
bool database_open_for_files(duckdb_database *database, GbError *error);

bool database_is_null(duckdb_vector vector, idx_t row);

/* Borrows a VARCHAR or a BLOB from its chunk. NULL is empty. */
GbBytes database_bytes(duckdb_vector vector, idx_t row);
