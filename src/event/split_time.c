#include "event/split_time.h"

#include <ctype.h>
#include <strings.h>

#include "event/written_time.h"

enum {
    COMPACT_CLOCK_DIGITS = 6,
};

static bool is_path(GbBytes path, const char *wanted)
{
    return path.length == strlen(wanted) && strncasecmp(path.data, wanted, path.length) == 0;
}

GbTimePart split_time_part(GbBytes path, const char *name)
{
    if (name && strcasecmp(name, "date") != 0 && strcasecmp(name, "time") != 0)
        return GB_PART_NONE;
    if (is_path(path, "/date"))
        return GB_PART_DATE;
    return is_path(path, "/time") ? GB_PART_CLOCK : GB_PART_NONE;
}

bool split_time_is_clock(GbBytes text)
{
    size_t digits = 0;
    while (digits < text.length && isdigit((unsigned char)text.data[digits]))
        digits++;

    if (digits == text.length)
        return digits == COMPACT_CLOCK_DIGITS;
    return (digits == 1 || digits == 2) && text.data[digits] == ':';
}

/* Empty unless it is a string or a number. */
static GbBytes text_of(GbValue value, char room[GB_NUMBER_TEXT_SIZE])
{
    if (value.type == GB_VALUE_INTEGER || value.type == GB_VALUE_DECIMAL)
        return number_format(room, value.integer, value.scale);
    return value.type == GB_VALUE_STRING ? value_text(value) : bytes_of("");
}

bool split_time_is_day(GbValue date, const GbTimeRules *rules)
{
    char room[GB_NUMBER_TEXT_SIZE];
    GbBytes text = text_of(date, room);
    GbWrittenTime written;
    return text.length > 0 && written_time_read(text, rules->format, &written) == text.length &&
           written.hour == 0 && written.minute == 0 && written.second == 0 &&
           written.zone.form == GB_ZONE_FORM_NONE;
}

static GbTimeVerdict read_joined(GbArena *scratch, GbBytes date, GbBytes clock,
                                 const GbTimeRules *rules, int64_t *time)
{
    GbBuffer joined = {.arena = scratch};
    buffer_append_bytes(&joined, date);
    buffer_put_u8(&joined, ' ');
    buffer_append_bytes(&joined, clock);
    return timestamp_read(value_of_text(GB_VALUE_STRING, buffer_bytes(&joined)), rules, time);
}

/* For a date with a format of its own, or with the 00:00:00 that a spreadsheet adds. */
static GbTimeVerdict read_apart(GbArena *scratch, GbValue date, GbBytes clock,
                                const GbTimeRules *rules, int64_t *time)
{
    GbTimeRules date_rules = *rules;
    date_rules.zone = NULL;
    GbDateTime midnight = {0};
    GbTimeVerdict verdict = timestamp_read(date, &date_rules, &midnight.time);
    if (verdict != GB_TIME_READ)
        return verdict;

    char room[GB_DATETIME_TEXT_SIZE];
    GbBytes day = {datetime_format(room, &midnight).data, strlen("2026-01-31")};
    GbTimeRules clock_rules = *rules;
    clock_rules.format = NULL;
    return read_joined(scratch, day, clock, &clock_rules, time);
}

GbTimeVerdict split_time_read(GbArena *scratch, GbSplitTime split, const GbTimeRules *rules,
                              int64_t *time)
{
    char date_room[GB_NUMBER_TEXT_SIZE];
    char clock_room[GB_NUMBER_TEXT_SIZE];
    GbBytes clock = text_of(split.clock, clock_room);
    bool is_clock = split_time_is_clock(clock);
    if (!is_clock && !rules->format)
        return GB_TIME_UNREADABLE;

    GbTimeVerdict verdict =
        read_joined(scratch, text_of(split.date, date_room), clock, rules, time);
    if (verdict == GB_TIME_UNREADABLE && is_clock && split_time_is_day(split.date, rules))
        return read_apart(scratch, split.date, clock, rules, time);
    return verdict;
}
