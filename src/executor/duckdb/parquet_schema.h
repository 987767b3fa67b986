/*
 * The schema in a Parquet file's footer. It is read before DuckDB sees the file, as DuckDB renames
 * some columns, misreads wide decimals, and takes cubic time over deep nesting.
 */
#pragma once

#include "executor/duckdb/parquet_shape.h"

/* Of a struct, the wrapper of a list or a map, or the row itself. */
typedef GB_ARRAY(GbBytes) GbMemberNames;

/* `{.arena = arena}` is empty. */
typedef struct {
    GbArena *arena;
    uint64_t row_count;
    GB_ARRAY(GbMemberNames) groups; /* each before those inside it */
    size_t next_group;
} GbFileSchema;

/* Reads a footer, or enough of its start, and refuses a file that is past a limit. */
bool file_schema_parse(GbFileSchema *schema, GbBytes footer, size_t nesting, GbError *error);

/* The same for an open file. */
bool file_schema_read(GbFileSchema *schema, int descriptor, size_t nesting, GbError *error);

/* Gives back their names to the members that had none, or differed only in case. */
void file_schema_restore_names(GbFileSchema *schema, GbShape *shape);
