/* Values on their way to and from PostgreSQL, in its binary format. */
#pragma once

#include <stdint.h>

#include "common/buffer.h"
#include "common/hash.h"

/* The OIDs of built-in types, which never change. */
typedef enum {
    GB_SQL_UNKNOWN = 0,
    GB_SQL_BOOLEAN = 16,
    GB_SQL_BYTEA = 17,
    GB_SQL_BIGINT = 20,
    GB_SQL_INTEGER = 23,
    GB_SQL_TEXT = 25,
    GB_SQL_DOUBLE = 701,
    GB_SQL_TIMESTAMPTZ = 1184,
    GB_SQL_JSONB = 3802,
} GbSqlType;

/* A bound parameter. Zeroed, it is NULL. It borrows its bytes. */
typedef struct {
    GbSqlType type;
    GbBytes bytes;
    char number[8]; /* holds the value, if `bytes` has a length but no data */
} GbParam;

typedef struct {
    const GbParam *items;
    size_t count;
} GbParams;

#define PARAMS(...)                                                                                \
    ((GbParams){(const GbParam[]){__VA_ARGS__}, COUNT_OF(((const GbParam[]){__VA_ARGS__}))})
#define NO_PARAMS ((GbParams){NULL, 0})

GbParam param_boolean(bool value);
GbParam param_integer(int32_t value);
GbParam param_bigint(int64_t value);
GbParam param_time(int64_t time);
GbParam param_text(GbBytes text);
GbParam param_string(const char *string);
GbParam param_optional_string(const char *string);
GbParam param_bytea(const void *data, size_t size);

/* What goes on the wire; `data` is NULL for a NULL. */
GbBytes param_bytes(const GbParam *param);

/* An array being built, of elements that are not NULL. The statement must imply its type. */
typedef struct {
    GbBuffer buffer;
    uint32_t count;
} GbParamArray;

GbParamArray param_array_start(GbArena *arena, GbSqlType element_type);
void param_array_add(GbParamArray *array, GbParam element);
GbParam param_array(GbParamArray *array);

GbParam param_bigints(GbArena *arena, const int64_t *values, size_t count);

/* A statement's result. Each cell is NUL-terminated; a NULL has no data. */
typedef struct {
    size_t row_count;
    size_t column_count;
    GbBytes *cells;
} GbResult;

static inline GbBytes result_bytes(const GbResult *result, size_t row, size_t column)
{
    return result->cells[(row * result->column_count) + column];
}

/* NULL for a NULL. */
static inline const char *result_string(const GbResult *result, size_t row, size_t column)
{
    return result_bytes(result, row, column).data;
}

/* An integer of any width, or a boolean. 0 for a NULL. */
int64_t result_integer(const GbResult *result, size_t row, size_t column);
double result_double(const GbResult *result, size_t row, size_t column);
int64_t result_time(const GbResult *result, size_t row, size_t column);
GbSha256 result_sha256(const GbResult *result, size_t row, size_t column);
