/* A time as people and logs write it, taken apart but not yet placed in a year or a zone. */
#pragma once

#include "event/datetime.h"

enum {
    GB_NO_YEAR = -1,
};

typedef struct {
    GbDate date;
    int hour;
    int minute;
    int second;
    int64_t nanoseconds;
    GbTimeZone zone;
    bool has_clock;    /* it is more than a date */
    bool is_ambiguous; /* as 01/02/2026 is: its day and month may be the other way round */
} GbWrittenTime;

/*
 * Reads the time that the text starts with, and gives its length, or 0 if there is none. `format`
 * is for strptime, and may also hold %f for the digits of a fraction; NULL reads the usual
 * spellings, which docs/ingest.md lists.
 */
size_t written_time_read(GbBytes text, const char *format, GbWrittenTime *time);
