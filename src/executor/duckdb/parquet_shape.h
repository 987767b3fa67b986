/*
 * How a Parquet value becomes JSON. DuckDB casts each scalar to text, which keeps every digit; the
 * shape remembers what kind of JSON that text is.
 */
#pragma once

#include "common/buffer.h"
#include "executor/duckdb/database.h"

typedef enum {
    GB_SHAPE_STRING,
    GB_SHAPE_JSON,
    GB_SHAPE_NUMBER,
    GB_SHAPE_TIMESTAMP,
    GB_SHAPE_BINARY,
    GB_SHAPE_LIST, /* its one member is the element */
    GB_SHAPE_MAP,  /* its one member is the value */
    GB_SHAPE_OBJECT,
} GbShapeKind;

typedef struct GbShape {
    GbShapeKind kind;
    GbBytes name; /* as a member of an object */
    struct GbShape *members;
    size_t member_count;
} GbShape;

/* Fills in all but the name, and gives the type to cast to, for the caller to destroy. */
duckdb_logical_type shape_of_type(GbArena *arena, duckdb_logical_type type, GbShape *shape);

/* Appends a value that was so cast. It stops short once `out` is longer than `limit`. */
void shape_append_value(GbBuffer *out, const GbShape *shape, duckdb_vector vector, idx_t row,
                        size_t limit);

/* Appends the name of an object's member, with the punctuation around it. */
void shape_append_key(GbBuffer *out, size_t place, GbBytes name);
