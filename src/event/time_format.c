#include "event/time_format.h"

#include <time.h>

enum {
    MAX_TEXT_LENGTH = 127,
    TM_YEAR_BASE = 1900,
};

/* Gives the length of the copy, which ends early at a NUL or when it is full. */
static size_t copy_terminated(char out[MAX_TEXT_LENGTH + 1], GbBytes text)
{
    size_t length = strnlen(text.data, GB_MIN(text.length, MAX_TEXT_LENGTH));
    memcpy(out, text.data, length);
    out[length] = '\0';
    return length;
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
static bool take_own_directives(char *text, char *format, GbWrittenTime *time)
{
    for (char *mark = find_own_directive(format); mark; mark = find_own_directive(format)) {
        *mark = '\0';
        char *part = strptime(text, format, &(struct tm){0});
        if (!part)
            return false;

        GbCursor cursor = cursor_over(bytes_of(part));
        if (mark[1] == 'f')
            time->nanoseconds = datetime_take_fraction(&cursor);
        else
            time->zone = datetime_take_zone(&cursor);
        if (cursor.failed)
            return false;

        memmove(part, cursor.next, cursor.left + 1);
        memmove(mark, mark + 2, strlen(mark + 2) + 1);
    }
    return true;
}

size_t time_format_read(GbBytes text, const char *format, GbWrittenTime *time)
{
    char copy[MAX_TEXT_LENGTH + 1];
    char layout[MAX_TEXT_LENGTH + 1];
    size_t length = copy_terminated(copy, text);
    copy_terminated(layout, bytes_of(format));

    *time = (GbWrittenTime){.has_clock = true};
    if (!take_own_directives(copy, layout, time))
        return 0;

    struct tm parts = {.tm_year = GB_NO_YEAR - TM_YEAR_BASE, .tm_mday = 1};
    const char *end = strptime(copy, layout, &parts);
    if (!end)
        return 0;

    time->date = (GbDate){parts.tm_year + TM_YEAR_BASE, parts.tm_mon + 1, parts.tm_mday};
    time->hour = parts.tm_hour;
    time->minute = parts.tm_min;
    time->second = parts.tm_sec;
    return length - strlen(end);
}
