/*
 * A time zone as a table of offsets, taken from PostgreSQL's own zone data for the span of time
 * that a query covers, and the calendar arithmetic that needs one.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t start;  /* the instant from which it holds; the first also holds before its start */
    int64_t offset; /* microseconds east of UTC */
} GbZonePeriod;

/* At least one period, in order, reaching from over a year before the first time to after the last.
 */
typedef struct {
    size_t count;
    const GbZonePeriod *periods;
} GbZone;

typedef enum {
    GB_UNIT_MILLISECOND,
    GB_UNIT_SECOND,
    GB_UNIT_MINUTE,
    GB_UNIT_HOUR,
    GB_UNIT_DAY,
    GB_UNIT_WEEK,
    GB_UNIT_MONTH,
    GB_UNIT_QUARTER,
    GB_UNIT_YEAR,
    GB_UNIT_COUNT,
} GbTimeUnit;

/* On a local clock; a day for any unit that is made of days. */
int64_t zone_unit_length(GbTimeUnit unit);

/* PostgreSQL's date_trunc of a timestamptz. Every time from this one up to *until gives the same.
 */
int64_t zone_truncate(const GbZone *zone, GbTimeUnit unit, int64_t time, int64_t *until);
