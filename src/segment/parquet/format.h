/*
 * The part of Apache Parquet that we write, and read back. Nothing in this folder knows of events.
 * The enums carry the numbers of parquet.thrift.
 */
#pragma once

#include <stdint.h>

#include "common/bytes.h"

typedef enum {
    GB_PARQUET_BOOLEAN = 0,
    GB_PARQUET_INT64 = 2,
    GB_PARQUET_DOUBLE = 5,
    GB_PARQUET_BYTE_ARRAY = 6,
} GbParquetType;

/* A column has at most one optional or repeated node above it, so its levels are 0 or 1. */
typedef enum {
    GB_PARQUET_REQUIRED = 0,
    GB_PARQUET_OPTIONAL = 1,
    GB_PARQUET_REPEATED = 2,
} GbParquetRepetition;

typedef enum {
    GB_PARQUET_PLAIN = 0,
    GB_PARQUET_RLE = 3,
    GB_PARQUET_DELTA_BINARY_PACKED = 5,
    GB_PARQUET_DELTA_LENGTH_BYTE_ARRAY = 6,
    GB_PARQUET_RLE_DICTIONARY = 8,
} GbParquetEncoding;

/* Values of one type. */
typedef struct {
    GbParquetType type;
    size_t count;
    union {
        int64_t *numbers; /* a boolean is 0 or 1, and a double is its bits */
        GbBytes *texts;
    };
} GbParquetValues;

/* What a reader must know of a column chunk besides its bytes. */
typedef struct {
    GbParquetType type;
    GbParquetRepetition repetition;
    uint32_t row_count;
    uint32_t value_count; /* without nulls */
    uint32_t page_rows;   /* in each data page but the last */
} GbChunkShape;

static inline size_t parquet_value_size(GbParquetType type)
{
    return type == GB_PARQUET_BYTE_ARRAY ? sizeof(GbBytes) : sizeof(int64_t);
}

static inline GbParquetValues parquet_slice(GbParquetValues values, size_t start, size_t count)
{
    if (values.type == GB_PARQUET_BYTE_ARRAY)
        values.texts += start;
    else
        values.numbers += start;
    values.count = count;
    return values;
}

static inline int64_t parquet_double_bits(double real)
{
    int64_t bits = 0;
    memcpy(&bits, &real, sizeof(bits));
    return bits;
}

static inline double parquet_double_from_bits(int64_t bits)
{
    double real = 0;
    memcpy(&real, &bits, sizeof(real));
    return real;
}
