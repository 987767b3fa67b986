/* A time that is split over two top-level fields, `date` and `time`, in any letter case. */
#pragma once

#include "event/timestamp.h"

typedef enum {
    GB_PART_NONE,
    GB_PART_DATE,
    GB_PART_CLOCK,
} GbTimePart;

/* Zeroed, it has neither part. */
typedef struct {
    GbValue date;
    GbValue clock;
} GbSplitTime;

/* `name` is the time field that the user named, or NULL. Naming another field leaves no parts. */
GbTimePart split_time_part(GbBytes path, const char *name);

/* Whether the text starts as a time of day does: 9:30, 14:05:09 or 140509. */
bool split_time_is_clock(GbBytes text);

/* Whether the value is a date that says no more than midnight, in no zone. */
bool split_time_is_day(GbValue date, const GbTimeRules *rules);

/* The rules' format may be that of the date, or of both parts with a space between them. */
GbTimeVerdict split_time_read(GbArena *scratch, GbSplitTime split, const GbTimeRules *rules,
                              int64_t *time);
