/* What a Parquet file's own schema says that DuckDB's types do not. */
#pragma once

#include "executor/duckdb/parquet_shape.h"

/* A struct, the wrapper of a list or a map, or the row itself. */
typedef GB_ARRAY(GbBytes) GbMemberNames;

typedef struct {
    GbArena *arena;
    GB_ARRAY(GbMemberNames) groups; /* each before those inside it */
    size_t next_group;
} GbFileSchema;

/*
 * Reads the result of `SELECT name, num_children, precision FROM parquet_schema(...)`, as text. It
 * refuses what DuckDB would misread, and nesting that no event could hold.
 */
bool file_schema_read(GbFileSchema *schema, duckdb_result *result, size_t nesting, GbError *error);

/* DuckDB renames members whose names are empty or differ only in case. This names them back. */
void file_schema_restore_names(GbFileSchema *schema, GbShape *shape);
