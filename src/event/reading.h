/*
 * How a stored JSON value becomes a SQL value. This is the only definition of it: scans, synopses
 * and the warnings of ingest all come here. Every column is a function of `raw`, so as jsonb has no
 * -0, NaN or infinity, no reading gives one.
 */
#pragma once

#include "event/value.h"

typedef enum {
    GB_TYPE_BOOLEAN, /* integer is 0 or 1 */
    GB_TYPE_INTEGER,
    GB_TYPE_DOUBLE,
    GB_TYPE_TEXT,
    GB_TYPE_JSON, /* text, canonical */
    GB_TYPE_TIME, /* integer: microseconds since 1970 */
    GB_TYPE_WIDE, /* wide: only the sum of integers */
    GB_TYPE_COUNT,
} GbType;

typedef struct {
    bool is_null;
    union {
        int64_t integer;
        double real;
        GbBytes text;
        struct {
            uint64_t low;
            int64_t high;
        } wide;
    };
} GbDatum;

typedef enum {
    /* Columns. An absent value, a JSON null and a misfit are all NULL. */
    GB_READ_BIGINT, /* a whole number in range, 2.0 too, or a string that is one in JSON syntax */
    GB_READ_DOUBLE, /* a number, or such a string, rounded as by a cast; a misfit if out of range */
    GB_READ_BOOLEAN, /* true or false */
    GB_READ_TEXT,    /* any scalar, as ->> gives it */
    GB_READ_JSONB,   /* any value */
    GB_READ_TIME,    /* only for event_time and ingest_time, whose values are integers */

    /* Operators on raw. */
    GB_READ_PATH_JSON, /* ->: a JSON null is not NULL */
    GB_READ_PATH_TEXT, /* ->>: arrays and objects as their text */
    GB_READ_EXISTS,    /* whether there is any value, even a JSON null; never NULL */
    GB_READ_SCALAR,    /* a scalar's canonical text without trailing zeros after the point, so that
                          equal text means equal jsonb; NULL for the rest. It serves @> */
    GB_READING_COUNT,
} GbReading;

/* What a query reads: the value at a path, in one way. `raw` is "" as GB_READ_PATH_JSON. */
typedef struct {
    GbBytes path;
    GbReading reading;
} GbField;

GbType reading_type(GbReading reading);

/* Text in the result is borrowed from the value, or made in the arena. */
GbDatum value_read(GbArena *arena, GbValue value, GbReading reading);
