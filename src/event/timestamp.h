/*
 * The time field of an event: reading an instant from its value, and the way back.
 *
 * Digits below a microsecond are cut off. An instant outside the years 1 to 9999 is unreadable.
 */
#pragma once

#include "event/local_zone.h"
#include "event/number.h"

/* Of a date such as 01/02/2026. */
typedef enum {
    GB_ORDER_UNKNOWN,
    GB_DAY_FIRST,
    GB_MONTH_FIRST,
} GbDateOrder;

/* What a time may leave unsaid. */
typedef struct {
    const char *format; /* as for written_time_read, or "%s" for seconds; NULL for the usual */
    GbLocalZone *zone;  /* NULL for UTC */
    int year;           /* 0 for the latest that does not put the time over a day after `now` */
    int64_t now;
    GbDateOrder order;
} GbTimeRules;

typedef enum {
    GB_TIME_READ,
    GB_TIME_UNREADABLE,
    GB_TIME_AMBIGUOUS, /* only a format can tell its day from its month */
} GbTimeVerdict;

/*
 * Reads a written time, or an epoch as a number or a string. An epoch's size tells its unit:
 * seconds below 1e11, and so on to nanoseconds.
 */
GbTimeVerdict timestamp_read(GbValue value, const GbTimeRules *rules, int64_t *time);

bool timestamp_is_in_range(int64_t time);

/* The digits by which an epoch of this size is finer than seconds: 0, 3, 6 or 9. */
unsigned timestamp_epoch_unit(const GbNumber *number);

/*
 * How a value spells `time`, as a number below 2^34 from which timestamp_spell gives back exactly
 * that value; false if there is none. Values written by one program share a style, but for their
 * digits below a microsecond, which are its bits from GB_STYLE_NANOSECOND_SHIFT up. Styles are
 * stored, so their meaning may never change.
 */
bool timestamp_style(GbValue value, int64_t time, int64_t *style);

/* Absent if the style is damaged. */
GbValue timestamp_spell(GbArena *arena, int64_t time, int64_t style);

enum {
    GB_STYLE_NANOSECOND_SHIFT = 24,
};
