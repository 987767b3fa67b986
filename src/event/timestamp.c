#include "event/timestamp.h"

#include <ctype.h>

#include "event/written_time.h"

enum {
    /* The digits of the largest epoch that is taken as seconds, which lies in the year 5138. */
    MAX_SECOND_DIGITS = 11,
    COMPACT_DATE_DIGITS = 8,
    COMPACT_TIME_DIGITS = 14,
    /* 29 February may be this far back. */
    MAX_YEARS_BACK = 8,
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

static int64_t place_in_zone(int64_t time, GbTimeZone named, const GbTimeRules *rules)
{
    bool is_local = named.form == GB_ZONE_FORM_NONE && rules->zone;
    return is_local ? local_zone_to_instant(rules->zone, time) : time;
}

static bool place_in_year(const GbWrittenTime *written, int year, const GbTimeRules *rules,
                          int64_t *time)
{
    GbDate date = {year, written->date.month, written->date.day};
    if (!datetime_to_instant(date, written->hour, written->minute, written->second, written->zone,
                             time))
        return false;

    *time = place_in_zone(*time, written->zone, rules) + (written->nanoseconds / 1000);
    return timestamp_is_in_range(*time);
}

static bool place(const GbWrittenTime *written, const GbTimeRules *rules, int64_t *time)
{
    if (written->date.year != GB_NO_YEAR)
        return place_in_year(written, written->date.year, rules, time);
    if (rules->year)
        return place_in_year(written, rules->year, rules, time);

    int latest = date_from_days(floor_divide(rules->now, GB_DAY) + 1).year;
    for (int year = latest; year >= latest - MAX_YEARS_BACK; year--) {
        if (place_in_year(written, year, rules, time) && *time <= rules->now + GB_DAY)
            return true;
    }
    return false;
}

static GbTimeVerdict read_written(GbBytes text, const char *format, const GbTimeRules *rules,
                                  int64_t *time)
{
    GbWrittenTime written;
    if (text.length == 0 || written_time_read(text, format, &written) != text.length)
        return GB_TIME_UNREADABLE;
    if (written.is_ambiguous && rules->order == GB_ORDER_UNKNOWN)
        return GB_TIME_AMBIGUOUS;
    if (written.is_ambiguous && rules->order == GB_MONTH_FIRST)
        written.date = (GbDate){written.date.year, written.date.day, written.date.month};
    return place(&written, rules, time) ? GB_TIME_READ : GB_TIME_UNREADABLE;
}

/* As epochs, 20260131 and 20260131120000 would lie in 1970 and 2612, which nobody means. */
static bool read_compact_date(const GbNumber *number, const GbTimeRules *rules, int64_t *time)
{
    GbBytes digits = number->whole;
    if ((digits.length != COMPACT_DATE_DIGITS && digits.length != COMPACT_TIME_DIGITS) ||
        number->is_negative || number->fraction.length > 0 || number->exponent != 0 ||
        !(bytes_start_with(digits, bytes_of("19")) || bytes_start_with(digits, bytes_of("20"))))
        return false;

    const char *format = digits.length == COMPACT_DATE_DIGITS ? "%Y%m%d" : "%Y%m%d%H%M%S";
    return read_written(digits, format, rules, time) == GB_TIME_READ;
}

static bool read_number(const GbNumber *number, const GbTimeRules *rules, int64_t *time)
{
    return read_compact_date(number, rules, time) ||
           read_epoch(number, timestamp_epoch_unit(number), time);
}

static GbValue without_outer_space(GbValue string)
{
    GbBytes text = value_text(string);
    while (text.length > 0 && isspace((unsigned char)text.data[0]))
        text = (GbBytes){text.data + 1, text.length - 1};
    while (text.length > 0 && isspace((unsigned char)text.data[text.length - 1]))
        text.length--;
    return value_of_text(GB_VALUE_STRING, text);
}

static GbTimeVerdict read_by_format(GbValue value, const GbTimeRules *rules, int64_t *time)
{
    char room[GB_NUMBER_TEXT_SIZE];
    GbNumber number;

    /* strptime would take an epoch through this machine's time zone. */
    if (strstr(rules->format, "%s")) {
        bool was_read = number_of_value(value, room, &number) && read_epoch(&number, 0, time);
        return was_read ? GB_TIME_READ : GB_TIME_UNREADABLE;
    }

    GbBytes text =
        value_has_text(value) ? value_text(value) : number_format(room, value.integer, value.scale);
    return read_written(text, rules->format, rules, time);
}

GbTimeVerdict timestamp_read(GbValue value, const GbTimeRules *rules, int64_t *time)
{
    if (value.type == GB_VALUE_STRING)
        value = without_outer_space(value);
    else if (!value_is_number(value))
        return GB_TIME_UNREADABLE;
    if (rules->format)
        return read_by_format(value, rules, time);

    char room[GB_NUMBER_TEXT_SIZE];
    GbNumber number;
    if (number_of_value(value, room, &number))
        return read_number(&number, rules, time) ? GB_TIME_READ : GB_TIME_UNREADABLE;

    /* Most times are RFC 3339, which has a faster reader of its own. */
    GbDateTime datetime;
    if (!datetime_parse(value_text(value), &datetime))
        return read_written(value_text(value), NULL, rules, time);

    *time = place_in_zone(datetime.time, datetime.zone, rules);
    return timestamp_is_in_range(*time) ? GB_TIME_READ : GB_TIME_UNREADABLE;
}
