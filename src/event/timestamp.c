#include "event/timestamp.h"

#include <time.h>

#include "event/datetime.h"
#include "event/number.h"

enum {
    /* The digits of the largest epoch that is taken as seconds, which lies in the year 5138. */
    MAX_SECOND_DIGITS = 11,
    MAX_TEXT_LENGTH = 127,
    NO_YEAR = -10000,
};

/* What no other layout could mean, so it needs no format. */
static const char *const known_formats[] = {
    "%d/%b/%Y:%H:%M:%S %z",     /* access logs */
    "%a, %d %b %Y %H:%M:%S %z", /* RFC 2822 */
    "%a %b %d %H:%M:%S %Y",     /* ctime */
};

unsigned timestamp_epoch_unit(const GbNumber *number)
{
    unsigned unit = 0;
    while (unit < GB_NANOSECOND_DIGITS && number_magnitude(number) > MAX_SECOND_DIGITS + unit)
        unit += 3;
    return unit;
}

bool timestamp_is_in_range(int64_t time)
{
    return time >= -62135596800 * GB_SECOND && time < 253402300800 * GB_SECOND;
}

static bool read_epoch(const GbNumber *number, unsigned unit, int64_t *time)
{
    bool is_exact = false;
    return number_to_integer(number, 6 - (int64_t)unit, time, &is_exact) &&
           timestamp_is_in_range(*time);
}

bool timestamp_parse(GbValue value, int64_t *time)
{
    GbDateTime datetime;
    bool is_string = value.type == GB_VALUE_STRING;
    char room[GB_NUMBER_TEXT_SIZE];
    GbNumber number;

    if (number_of_value(value, room, &number))
        return read_epoch(&number, timestamp_epoch_unit(&number), time);

    if (is_string && datetime_parse(value_text(value), &datetime)) {
        *time = datetime.time;
        return timestamp_is_in_range(*time);
    }

    for (size_t i = 0; is_string && i < COUNT_OF(known_formats); i++) {
        if (timestamp_parse_as(value, known_formats[i], 0, time))
            return true;
    }
    return false;
}

static bool copy_terminated(char out[MAX_TEXT_LENGTH + 1], GbBytes text)
{
    if (text.length == 0 || text.length > MAX_TEXT_LENGTH)
        return false;

    memcpy(out, text.data, text.length);
    out[text.length] = '\0';
    return true;
}

/* The first %f, %z or %Z, which the C library does not read, or not whole. */
static char *find_own_directive(char *format)
{
    for (char *mark = strchr(format, '%'); mark && mark[1]; mark = strchr(mark + 2, '%')) {
        if (strchr("fzZ", mark[1]))
            return mark;
    }
    return NULL;
}

/* Reads what those directives stand for, and cuts it out of both text and format. */
static bool take_own_directives(char *text, char *format, int64_t *fraction, GbTimeZone *zone)
{
    for (char *mark = find_own_directive(format); mark; mark = find_own_directive(format)) {
        *mark = '\0';
        char *part = strptime(text, format, &(struct tm){0});
        if (!part)
            return false;

        GbCursor cursor = cursor_over(bytes_of(part));
        if (mark[1] == 'f')
            *fraction = datetime_take_fraction(&cursor);
        else
            *zone = datetime_take_zone(&cursor);
        if (cursor.failed)
            return false;

        memmove(part, cursor.next, cursor.left + 1);
        memmove(mark, mark + 2, strlen(mark + 2) + 1);
    }
    return true;
}

static bool instant_in_year(const struct tm *parts, int year, GbTimeZone zone, int64_t *time)
{
    GbDate date = {year, parts->tm_mon + 1, parts->tm_mday};
    return datetime_to_instant(date, parts->tm_hour, parts->tm_min, parts->tm_sec, zone, time);
}

static bool instant_of(const struct tm *parts, GbTimeZone zone, int64_t now, int64_t *time)
{
    if (parts->tm_year != NO_YEAR)
        return instant_in_year(parts, parts->tm_year + 1900, zone, time);

    /* 29 February may be eight years back. */
    int latest = date_from_days(floor_divide(now, GB_DAY) + 1).year;
    for (int year = latest; year >= latest - 8; year--) {
        if (instant_in_year(parts, year, zone, time) && *time <= now + GB_DAY)
            return true;
    }
    return false;
}

bool timestamp_parse_as(GbValue value, const char *format, int64_t now, int64_t *time)
{
    char room[GB_NUMBER_TEXT_SIZE];
    GbNumber number;

    /* strptime would take an epoch through this machine's time zone. */
    if (strstr(format, "%s"))
        return number_of_value(value, room, &number) && read_epoch(&number, 0, time);

    if (value.type != GB_VALUE_STRING && !value_is_number(value))
        return false;
    GbBytes spelling =
        value_has_text(value) ? value_text(value) : number_format(room, value.integer, value.scale);

    char text[MAX_TEXT_LENGTH + 1];
    char layout[MAX_TEXT_LENGTH + 1];
    int64_t fraction = 0;
    GbTimeZone zone = {0};
    if (!copy_terminated(text, spelling) || !copy_terminated(layout, bytes_of(format)) ||
        !take_own_directives(text, layout, &fraction, &zone))
        return false;

    struct tm parts = {.tm_year = NO_YEAR, .tm_mday = 1};
    const char *end = strptime(text, layout, &parts);
    if (!end || *end != '\0' || !instant_of(&parts, zone, now, time))
        return false;

    *time += fraction / 1000;
    return timestamp_is_in_range(*time);
}
