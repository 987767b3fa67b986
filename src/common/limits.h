/*
 * The limits on input, named and explained in one place. Limits on a dataset's shape (columns,
 * registered fields) and sizes for sealing are policy, and live in the catalog.
 */
#pragma once

#include <stddef.h>

#define GB_KIB ((size_t)1024)
#define GB_MIB (1024 * GB_KIB)
#define GB_GIB (1024 * GB_MIB)

enum {
    /* Of a CSV or Parquet file. DuckDB holds 2,048 values of each column at a time. */
    GB_MAX_FILE_COLUMNS = 4096,
};

typedef struct {
    /* A request's body after decompression. It is stored whole or not at all, so it is held. */
    size_t request_bytes;
    /* One event, with its numbers written out as jsonb does. */
    size_t event_bytes;
    /* Objects and arrays inside one another. */
    size_t nesting;
} GbLimits;

#define GB_DEFAULT_LIMITS                                                                          \
    ((GbLimits){.request_bytes = 64 * GB_MIB, .event_bytes = 8 * GB_MIB, .nesting = 128})
