#include "event/datetime.h"

#include <strings.h>

#include "event/number.h"

/*
 * Minutes east of UTC, as PostgreSQL takes these names. IST is left out, as India, Ireland and
 * Israel all write it. Styles store places in this list: add only at the end.
 */
static const struct {
    const char *name;
    int minutes;
} zone_names[] = {
    {"Z", 0},      {"UTC", 0},     {"GMT", 0},     {"UT", 0},     {"WET", 0},    {"WEST", 60},
    {"BST", 60},   {"CET", 60},    {"CEST", 120},  {"MET", 60},   {"MEST", 120}, {"EET", 120},
    {"EEST", 180}, {"MSK", 180},   {"WAT", 60},    {"SAST", 120}, {"EAT", 180},  {"IDT", 180},
    {"PKT", 300},  {"HKT", 480},   {"SGT", 480},   {"JST", 540},  {"KST", 540},  {"AWST", 480},
    {"ACST", 570}, {"ACDT", 630},  {"AEST", 600},  {"AEDT", 660}, {"NZST", 720}, {"NZDT", 780},
    {"HST", -600}, {"AKST", -540}, {"AKDT", -480}, {"PST", -480}, {"PDT", -420}, {"MST", -420},
    {"MDT", -360}, {"CST", -360},  {"CDT", -300},  {"EST", -300}, {"EDT", -240}, {"AST", -240},
    {"ADT", -180}, {"NST", -210},  {"NDT", -150},  {"BRT", -180},
};

static bool digit_is_next(const GbCursor *cursor)
{
    return cursor->left > 0 && (unsigned)(*cursor->next - '0') <= 9;
}

static inline int take_two_digits(GbCursor *cursor)
{
    GbBytes digits = cursor_take(cursor, 2);
    if (digits.length == 2) {
        unsigned tens = (unsigned)(digits.data[0] - '0');
        unsigned ones = (unsigned)(digits.data[1] - '0');
        if (tens <= 9 && ones <= 9)
            return (int)((tens * 10) + ones);
    }
    cursor_fail(cursor);
    return 0;
}

GbBytes datetime_take_letters(GbCursor *cursor)
{
    size_t length = 0;
    while (length < cursor->left && (unsigned)((cursor->next[length] | ' ') - 'a') < 26)
        length++;
    return cursor_take(cursor, length);
}

int64_t datetime_take_fraction(GbCursor *cursor)
{
    int64_t fraction = 0;
    unsigned digits = 0;
    while (digit_is_next(cursor)) {
        int digit = cursor_u8(cursor) - '0';
        if (digits < GB_NANOSECOND_DIGITS) {
            fraction = (fraction * 10) + digit;
            digits++;
        }
    }

    if (digits == 0)
        cursor_fail(cursor);
    return fraction * number_power_of_ten(GB_NANOSECOND_DIGITS - digits);
}

static GbTimeZone take_zone_name(GbCursor *cursor)
{
    GbBytes name = datetime_take_letters(cursor);
    if (bytes_equal(name, bytes_of("Z")))
        return (GbTimeZone){.form = GB_ZONE_FORM_NAME};

    for (unsigned i = 0; i < COUNT_OF(zone_names); i++) {
        if (strlen(zone_names[i].name) == name.length &&
            strncasecmp(zone_names[i].name, name.data, name.length) == 0)
            return (GbTimeZone){.form = GB_ZONE_FORM_NAME, .number = i};
    }
    cursor_fail(cursor);
    return (GbTimeZone){0};
}

GbTimeZone datetime_take_zone(GbCursor *cursor)
{
    GbTimeZone zone = {.form = GB_ZONE_FORM_HOURS, .is_west = cursor_take_if(cursor, '-')};
    if (!zone.is_west && !cursor_take_if(cursor, '+'))
        return take_zone_name(cursor);

    /* The hours may lack their zero, as in UTC+2 and +5:30. */
    bool has_one_digit = digit_is_next(cursor) && (cursor->left == 1 || cursor->next[1] == ':');
    int hours = has_one_digit ? cursor_u8(cursor) - '0' : take_two_digits(cursor);
    if (cursor_take_if(cursor, ':'))
        zone.form = GB_ZONE_FORM_COLON;
    else if (digit_is_next(cursor))
        zone.form = GB_ZONE_FORM_COMPACT;

    int minutes = zone.form == GB_ZONE_FORM_HOURS ? 0 : take_two_digits(cursor);
    if (hours > 23 || minutes > 59)
        cursor_fail(cursor);
    zone.number = (unsigned)((hours * 60) + minutes);
    return zone;
}

static int64_t zone_offset(GbTimeZone zone)
{
    if (zone.form == GB_ZONE_FORM_NAME)
        return zone_names[zone.number].minutes * GB_MINUTE;
    return zone.number * (zone.is_west ? -GB_MINUTE : GB_MINUTE);
}

bool datetime_to_instant(GbDate date, int hour, int minute, int second, GbTimeZone zone,
                         int64_t *time)
{
    /* A leap second runs into the next minute, as in PostgreSQL. */
    if (date.month < 1 || date.month > 12 || date.day < 1 || hour > 23 || minute > 59 ||
        second > 60)
        return false;

    int64_t days = date_to_days(date);
    if (date.day > 28 && date_from_days(days).day != date.day)
        return false;

    *time = (days * GB_DAY) + (hour * GB_HOUR) + (minute * GB_MINUTE) + (second * GB_SECOND) -
            zone_offset(zone);
    return true;
}

static GbDate take_date(GbCursor *cursor)
{
    GbDate date = {.year = take_two_digits(cursor) * 100};
    date.year += take_two_digits(cursor);

    bool has_dashes = cursor_take_if(cursor, '-');
    bool has_slashes = !has_dashes && cursor_take_if(cursor, '/');
    date.month = take_two_digits(cursor);
    if ((has_dashes || has_slashes) && !cursor_take_if(cursor, has_dashes ? '-' : '/'))
        cursor_fail(cursor);

    date.day = take_two_digits(cursor);
    return date;
}

/* After an offset, Go writes the zone's abbreviation, and Java its name in brackets. */
static void skip_zone_remark(GbCursor *cursor)
{
    if (cursor_take_if(cursor, '[') && cursor->left > 0 && cursor->next[cursor->left - 1] == ']')
        cursor_take(cursor, cursor->left);
    else if (cursor_take_if(cursor, ' '))
        datetime_take_letters(cursor);
}

bool datetime_parse(GbBytes text, GbDateTime *datetime)
{
    GbCursor cursor = cursor_over(text);
    GbDate date = take_date(&cursor);
    *datetime = (GbDateTime){.has_space = cursor_take_if(&cursor, ' ')};

    int hour = 0;
    int minute = 0;
    int second = 0;
    int64_t fraction = 0;
    if (datetime->has_space || cursor_take_if(&cursor, 'T') || cursor_take_if(&cursor, 't')) {
        hour = take_two_digits(&cursor);
        cursor_take_if(&cursor, ':');
        minute = take_two_digits(&cursor);

        if (cursor_take_if(&cursor, ':') || digit_is_next(&cursor)) {
            second = take_two_digits(&cursor);
            datetime->has_comma = cursor_take_if(&cursor, ',');
            if (datetime->has_comma || cursor_take_if(&cursor, '.')) {
                size_t before = cursor.left;
                fraction = datetime_take_fraction(&cursor);
                datetime->fraction_digits = (unsigned)(before - cursor.left);
            }
        }

        if (cursor.left > 0) {
            bool follows_space = cursor_take_if(&cursor, ' ');
            datetime->zone = datetime_take_zone(&cursor);
            datetime->zone.follows_space = follows_space;
            skip_zone_remark(&cursor);
        }
    }

    if (!cursor_finished(&cursor) ||
        !datetime_to_instant(date, hour, minute, second, datetime->zone, &datetime->time))
        return false;

    datetime->time += fraction / 1000;
    datetime->nanoseconds = (unsigned)(fraction % 1000);
    return true;
}

static inline char *put_digits(char *out, uint32_t number, unsigned count)
{
    for (unsigned i = count; i > 0; i--, number /= 10)
        out[i - 1] = (char)('0' + (number % 10));
    return out + count;
}

static inline char *put_part(char *out, char separator, uint32_t number)
{
    *out = separator;
    return put_digits(out + 1, number, 2);
}

static char *put_zone(char *out, GbTimeZone zone)
{
    if (zone.form == GB_ZONE_FORM_NONE)
        return out;
    if (zone.follows_space)
        *out++ = ' ';
    if (zone.form == GB_ZONE_FORM_NAME)
        return stpcpy(out, zone_names[zone.number].name);

    out = put_part(out, zone.is_west ? '-' : '+', zone.number / 60);
    if (zone.form == GB_ZONE_FORM_COLON)
        *out++ = ':';
    return zone.form == GB_ZONE_FORM_HOURS ? out : put_digits(out, zone.number % 60, 2);
}

GbBytes datetime_format(char room[GB_DATETIME_TEXT_SIZE], const GbDateTime *datetime)
{
    GbTimeZone zone = datetime->zone;
    if (datetime->fraction_digits > GB_NANOSECOND_DIGITS || zone.form >= GB_ZONE_FORM_COUNT ||
        (zone.form == GB_ZONE_FORM_NAME && zone.number >= COUNT_OF(zone_names)))
        return (GbBytes){room, 0};

    int64_t local = datetime->time + zone_offset(zone);
    int64_t days = floor_divide(local, GB_DAY);
    uint64_t of_day = (uint64_t)(local - (days * GB_DAY));
    uint32_t seconds = (uint32_t)(of_day / GB_SECOND);
    GbDate date = date_from_days(days);

    char *out = put_digits(room, (uint32_t)date.year, 4);
    out = put_part(out, '-', (uint32_t)date.month);
    out = put_part(out, '-', (uint32_t)date.day);
    out = put_part(out, datetime->has_space ? ' ' : 'T', seconds / 3600);
    out = put_part(out, ':', seconds / 60 % 60);
    out = put_part(out, ':', seconds % 60);

    if (datetime->fraction_digits > 0) {
        *out++ = datetime->has_comma ? ',' : '.';
        put_digits(put_digits(out, (uint32_t)(of_day % GB_SECOND), 6), datetime->nanoseconds, 3);
        out += datetime->fraction_digits;
    }
    return (GbBytes){room, (size_t)(put_zone(out, zone) - room)};
}
