/* A date and time in the RFC 3339 family, with the way it was written. For timestamp.h. */
#pragma once

#include "common/clock.h"
#include "common/cursor.h"

enum {
    GB_NANOSECOND_DIGITS = 9,
};

/* Stored in styles: add only at the end. */
typedef enum {
    GB_ZONE_FORM_NONE,
    GB_ZONE_FORM_NAME,    /* Z, CEST */
    GB_ZONE_FORM_HOURS,   /* +02 */
    GB_ZONE_FORM_COMPACT, /* +0200 */
    GB_ZONE_FORM_COLON,   /* +02:00 */
    GB_ZONE_FORM_COUNT,
} GbZoneForm;

typedef struct {
    GbZoneForm form;
    bool follows_space;
    bool is_west;    /* apart from the minutes, as -00:00 is written too */
    unsigned number; /* minutes from UTC, or for a name, its place in the list */
} GbTimeZone;

typedef struct {
    int64_t time;
    unsigned nanoseconds; /* below the microsecond */
    unsigned fraction_digits;
    bool has_space; /* in place of the T */
    bool has_comma; /* in place of the point */
    GbTimeZone zone;
} GbDateTime;

enum {
    GB_DATETIME_TEXT_SIZE = 48,
};

bool datetime_parse(GbBytes text, GbDateTime *datetime);

/* The time must lie in the years 1 to 9999. Empty if the rest is impossible. */
GbBytes datetime_format(char room[GB_DATETIME_TEXT_SIZE], const GbDateTime *datetime);

/* The parts, for other layouts. Each fails the cursor if its part is not next. */
int64_t datetime_take_fraction(GbCursor *cursor); /* in nanoseconds */
GbTimeZone datetime_take_zone(GbCursor *cursor);

/* Takes the ASCII letters that are next, if any. */
GbBytes datetime_take_letters(GbCursor *cursor);

/* False if there is no such day or time of day. */
bool datetime_to_instant(GbDate date, int hour, int minute, int second, GbTimeZone zone,
                         int64_t *time);
