/*
 * One grammar covers the usual spellings: [weekday] date [clock [zone] [year]]. Each optional part
 * is tried on a copy of the cursor, so a time ends where the rest of a log line starts.
 */
#include "event/written_time.h"

#include <strings.h>

#include "event/time_format.h"

/* Java and browsers put this narrow space before AM and PM. */
#define NARROW_SPACE "\xe2\x80\xaf"

enum {
    /* Two-digit years from here on are of the twentieth century, as in POSIX. */
    FIRST_OLD_YEAR = 69,
    MAX_REMARK_LENGTH = 48,
};

static const char *const months[] = {
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December",
};

static const char *const weekdays[] = {
    "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday",
};

static bool take_text(GbCursor *cursor, const char *text)
{
    size_t length = strlen(text);
    return length <= cursor->left && strncasecmp(cursor->next, text, length) == 0 &&
           cursor_take(cursor, length).length > 0;
}

/* Takes the next byte if it is one of these, and gives it, or else 0. */
static char take_one_of(GbCursor *cursor, const char *bytes)
{
    if (cursor->left == 0 || *cursor->next == '\0' || !strchr(bytes, *cursor->next))
        return '\0';
    return (char)cursor_u8(cursor);
}

/* What stands between the words of a date: one mark, and perhaps spaces. */
static void take_gap(GbCursor *cursor)
{
    if (!take_one_of(cursor, " -/.,"))
        cursor_fail(cursor);
    take_one_of(cursor, ",");
    take_one_of(cursor, " ");
}

static size_t count_digits(const GbCursor *cursor)
{
    size_t count = 0;
    while (count < cursor->left && count <= GB_NANOSECOND_DIGITS &&
           (unsigned)(cursor->next[count] - '0') <= 9)
        count++;
    return count;
}

static int take_digits(GbCursor *cursor, size_t count)
{
    if (count_digits(cursor) < count)
        cursor_fail(cursor);

    int number = 0;
    for (size_t i = 0; i < count && !cursor->failed; i++)
        number = (number * 10) + (cursor_u8(cursor) - '0');
    return number;
}

/* A day, a month or an hour, with or without its leading zero. */
static int take_small_number(GbCursor *cursor)
{
    size_t count = count_digits(cursor);
    if (count < 1 || count > 2)
        cursor_fail(cursor);
    return take_digits(cursor, count);
}

static int take_year(GbCursor *cursor)
{
    if (count_digits(cursor) == 4)
        return take_digits(cursor, 4);

    if (count_digits(cursor) != 2)
        cursor_fail(cursor);
    int year = take_digits(cursor, 2);
    return year + (year < FIRST_OLD_YEAR ? 2000 : 1900);
}

/* Takes a name, whole or cut to three letters or more, and gives its place from 1, or else 0. */
static int take_name(GbCursor *cursor, const char *const *names, size_t count)
{
    GbCursor after = *cursor;
    GbBytes word = datetime_take_letters(&after);

    for (size_t i = 0; word.length >= 3 && i < count; i++) {
        if (strncasecmp(names[i], word.data, word.length) == 0) {
            *cursor = after;
            return (int)i + 1;
        }
    }
    return 0;
}

static int take_month_name(GbCursor *cursor)
{
    return take_name(cursor, months, COUNT_OF(months));
}

static void skip_ordinal_suffix(GbCursor *cursor)
{
    static const char *const suffixes[] = {"st", "nd", "rd", "th"};
    for (size_t i = 0; i < COUNT_OF(suffixes) && !take_text(cursor, suffixes[i]);)
        i++;
}

/* 2026-01-31, 2026/1/31, 2026-Jan-31 */
static GbDate take_year_first(GbCursor *cursor)
{
    GbDate date = {.year = take_digits(cursor, 4)};
    char mark = take_one_of(cursor, "-/. ");
    date.month = take_month_name(cursor);
    if (!mark || (mark == ' ' && !date.month))
        cursor_fail(cursor);

    date.month = date.month ? date.month : take_small_number(cursor);
    if (cursor_u8(cursor) != (uint8_t)mark)
        cursor_fail(cursor);
    date.day = take_small_number(cursor);
    return date;
}

/* What follows the month's name in "Jan 31", "Jan  1" and "January 31st, 2026". */
static GbDate take_day_after(GbCursor *cursor, int month)
{
    take_gap(cursor);
    GbDate date = {.year = GB_NO_YEAR, .month = month, .day = take_small_number(cursor)};
    skip_ordinal_suffix(cursor);

    GbCursor ahead = *cursor;
    take_gap(&ahead);
    if (count_digits(&ahead) == 4) {
        date.year = take_year(&ahead);
        *cursor = ahead;
    }
    return date;
}

/* 31/01/2026, 1/31/2026 and 31.01.2026. Whoever writes points puts the day first. */
static void take_all_numbers(GbCursor *cursor, GbWrittenTime *time)
{
    int first = take_small_number(cursor);
    char mark = take_one_of(cursor, "-/.");
    int second = take_small_number(cursor);
    if (!mark || cursor_u8(cursor) != (uint8_t)mark)
        cursor_fail(cursor);

    /* With a year of two digits, even that may be the first number. */
    bool has_short_year = count_digits(cursor) == 2;
    bool is_day_first = second <= 12;
    time->date = (GbDate){.year = take_year(cursor),
                          .month = is_day_first ? second : first,
                          .day = is_day_first ? first : second};
    time->is_ambiguous =
        is_day_first && (has_short_year || (mark != '.' && first <= 12 && first != second));
}

/* 31/Jan/2026, 31 January 2026, 31-Jan-26, or else only numbers. */
static void take_day_first(GbCursor *cursor, GbWrittenTime *time)
{
    GbCursor ahead = *cursor;
    time->date.day = take_small_number(&ahead);
    skip_ordinal_suffix(&ahead);
    take_gap(&ahead);
    time->date.month = take_month_name(&ahead);
    if (!time->date.month) {
        take_all_numbers(cursor, time);
        return;
    }

    take_gap(&ahead);
    GbCursor clock = ahead;
    take_small_number(&clock);
    if (take_one_of(&clock, ":")) {
        /* In "31 Jan 12:00:00" the 12 is no year. The gap goes back, to stand before the clock. */
        time->date.year = GB_NO_YEAR;
        cursor_take(cursor, cursor->left - ahead.left - 1);
        return;
    }
    time->date.year = take_year(&ahead);
    *cursor = ahead;
}

static void take_date(GbCursor *cursor, GbWrittenTime *time)
{
    size_t digits = count_digits(cursor);
    int month = take_month_name(cursor);

    if (month) {
        time->date = take_day_after(cursor, month);
    } else if (digits == 4) {
        time->date = take_year_first(cursor);
    } else if (digits == 8) {
        time->date.year = take_digits(cursor, 4);
        time->date.month = take_digits(cursor, 2);
        time->date.day = take_digits(cursor, 2);
    } else {
        take_day_first(cursor, time);
    }
}

static void take_half_of_day(GbCursor *cursor, GbWrittenTime *time)
{
    GbCursor ahead = *cursor;
    if (!take_text(&ahead, " "))
        take_text(&ahead, NARROW_SPACE);

    GbBytes word = datetime_take_letters(&ahead);
    bool is_am = word.length == 2 && strncasecmp(word.data, "AM", 2) == 0;
    bool is_pm = word.length == 2 && strncasecmp(word.data, "PM", 2) == 0;
    if ((is_am || is_pm) && time->hour <= 12) {
        time->hour = (time->hour % 12) + (is_pm ? 12 : 0);
        *cursor = ahead;
    }
}

static void take_clock(GbCursor *cursor, GbWrittenTime *time)
{
    if (count_digits(cursor) == 6) {
        time->hour = take_digits(cursor, 2);
        time->minute = take_digits(cursor, 2);
    } else {
        time->hour = take_small_number(cursor);
        if (!take_one_of(cursor, ":"))
            cursor_fail(cursor);
        time->minute = take_small_number(cursor);
    }

    GbCursor ahead = *cursor;
    take_one_of(&ahead, ":");
    time->second = take_small_number(&ahead);
    if (!ahead.failed)
        *cursor = ahead;

    if (take_one_of(&ahead, ".,:") && count_digits(&ahead) > 0) {
        time->nanoseconds = datetime_take_fraction(&ahead);
        *cursor = ahead;
    }
    take_half_of_day(cursor, time);
}

static bool take_optional_clock(GbCursor *cursor, GbWrittenTime *time)
{
    static const char *const joints[] = {" at ", " - ", ", ", "  ", " ", "T", ":", "-", "_", "\t"};

    GbCursor ahead = *cursor;
    size_t joint = 0;
    while (joint < COUNT_OF(joints) && !take_text(&ahead, joints[joint]))
        joint++;

    GbWrittenTime with_clock = *time;
    take_clock(&ahead, &with_clock);
    if (ahead.failed || joint == COUNT_OF(joints))
        return false;

    *cursor = ahead;
    *time = with_clock;
    return true;
}

static bool is_at_word_end(GbCursor cursor)
{
    return !cursor.failed && count_digits(&cursor) == 0 &&
           datetime_take_letters(&cursor).length == 0;
}

/* JavaScript, Go and mail explain an offset, as in "+0100 (CET)". That must end the text. */
static void skip_final_remark(GbCursor *cursor)
{
    GbCursor ahead = *cursor;
    if (take_text(&ahead, " (") && ahead.left > 0 && ahead.left <= MAX_REMARK_LENGTH &&
        ahead.next[ahead.left - 1] == ')' && *ahead.next >= 'A' && *ahead.next <= 'Z')
        cursor_take(cursor, cursor->left);
}

/* As after the start of "-12.5 dBm", "+15%" or "EST-DB1". */
static bool word_goes_on(GbCursor cursor)
{
    if (take_one_of(&cursor, "%_"))
        return true;
    return take_one_of(&cursor, "-.") && !is_at_word_end(cursor);
}

static void take_optional_zone(GbCursor *cursor, GbWrittenTime *time)
{
    GbCursor ahead = *cursor;
    bool follows_space = take_one_of(&ahead, " ");

    /* In a log line, "est" or "met" is more likely a word. */
    if (follows_space && ahead.left > 0 && *ahead.next >= 'a')
        return;

    GbCursor offset = ahead;
    if ((take_text(&offset, "GMT") || take_text(&offset, "UTC")) && offset.left > 0 &&
        (*offset.next == '+' || *offset.next == '-'))
        ahead = offset;

    GbTimeZone zone = datetime_take_zone(&ahead);
    if (is_at_word_end(ahead) && !(follows_space && word_goes_on(ahead))) {
        time->zone = zone;
        *cursor = ahead;
    }
}

/* As in "Sun Dec  4 04:47:44 2005". Without the weekday, a number may start a syslog message. */
static void take_late_year(GbCursor *cursor, GbWrittenTime *time, bool has_weekday)
{
    GbCursor ahead = *cursor;
    if (take_one_of(&ahead, " ") && count_digits(&ahead) == 4 && (has_weekday || ahead.left == 4)) {
        time->date.year = take_year(&ahead);
        *cursor = ahead;
    }
}

/* The date in "I0131 12:00:00.000000", as Kubernetes and other users of glog write it. */
static bool take_glog_date(GbCursor *cursor, GbWrittenTime *time)
{
    GbCursor ahead = *cursor;
    if (!take_one_of(&ahead, "IWEF") || count_digits(&ahead) != 4)
        return false;

    time->date = (GbDate){.year = GB_NO_YEAR, .month = take_digits(&ahead, 2)};
    time->date.day = take_digits(&ahead, 2);
    *cursor = ahead;
    return true;
}

static bool is_possible(const GbWrittenTime *time)
{
    /* A leap year has every day that any year has. */
    GbDate date = time->date;
    date.year = date.year == GB_NO_YEAR ? 2000 : date.year;
    return datetime_to_instant(date, time->hour, time->minute, time->second, time->zone,
                               &(int64_t){0});
}

size_t written_time_read(GbBytes text, const char *format, GbWrittenTime *time)
{
    if (format)
        return time_format_read(text, format, time);

    GbCursor cursor = cursor_over(text);
    *time = (GbWrittenTime){0};
    bool has_weekday = take_name(&cursor, weekdays, COUNT_OF(weekdays));
    if (has_weekday)
        take_gap(&cursor);
    if (!take_glog_date(&cursor, time))
        take_date(&cursor, time);

    time->has_clock = take_optional_clock(&cursor, time);
    if (time->has_clock)
        take_optional_zone(&cursor, time);
    if (time->has_clock && time->date.year == GB_NO_YEAR)
        take_late_year(&cursor, time, has_weekday);
    if (time->zone.form != GB_ZONE_FORM_NONE)
        skip_final_remark(&cursor);

    bool is_whole = time->has_clock || time->date.year != GB_NO_YEAR;
    return !cursor.failed && is_whole && is_possible(time) ? text.length - cursor.left : 0;
}
