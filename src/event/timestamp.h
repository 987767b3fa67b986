/*
 * The time field of an event: reading an instant from its value, and the way back.
 *
 * Digits below a microsecond are cut off. An instant outside the years 1 to 9999 is unreadable.
 */
#pragma once

#include "event/number.h"

/*
 * Reads RFC 3339 and its loose cousins (UTC if no zone is given), or an epoch as a number or a
 * string. An epoch's size tells its unit: seconds below 1e11, and so on to nanoseconds.
 */
bool timestamp_parse(GbValue value, int64_t *time);

/*
 * Reads a string or a number by a strptime format, which may also hold %f for the digits of a
 * fraction. Without a year, it is the latest that does not put the time over a day after `now`.
 */
bool timestamp_parse_as(GbValue value, const char *format, int64_t now, int64_t *time);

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
