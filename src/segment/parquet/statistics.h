/* The least and greatest value of a chunk, by which other readers skip row groups. */
#pragma once

#include "segment/parquet/format.h"

enum {
    /* Longer bounds would swell the footer, and are left out. */
    GB_MAX_BOUND_BYTES = 64,
};

/* A value as PLAIN writes it, but without a length. */
typedef struct {
    uint8_t length;
    char bytes[GB_MAX_BOUND_BYTES];
} GbParquetBound;

typedef struct {
    bool is_known;
    GbParquetBound min;
    GbParquetBound max;
} GbParquetBounds;

/* No double may be NaN. */
GbParquetBounds statistics_bounds(GbParquetValues values);
