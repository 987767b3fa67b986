#include "ingest/format.h"

#include <strings.h>

#define MAX_DETECTION_BYTES (64 * GB_KIB)

/* The first is the default. A line counts for the first that recognises it. */
static const GbInputFormat *const formats[] = {
    &json_format,
    &ndjson_format,
    &logfmt_format,
    &text_format,
};

const GbInputFormat *input_format_find(const char *name, GbError *error)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!name || strcasecmp(name, formats[i]->name) == 0)
            return formats[i];
    }

    error_set(error, GB_ERROR_USAGE, "the input format \"%s\" is not known", name);
    error_hint(error, "Use %s", formats[0]->name);
    for (size_t i = 1; i < COUNT_OF(formats); i++)
        error_hint(error, "%s or %s", error->hint, formats[i]->name);
    error_hint(error, "%s.", error->hint);
    return NULL;
}

/* The place in the table of the first format that recognises the line, or else the table's end. */
static size_t find_claimant(GbBytes line, const GbParseOptions *options)
{
    size_t place = line.length > 0 ? 0 : COUNT_OF(formats);
    while (place < COUNT_OF(formats) &&
           !(formats[place]->recognises && formats[place]->recognises(line, options)))
        place++;
    return place;
}

/* NULL if no line tells. */
static const GbInputFormat *vote(GbBytes text, bool is_all, const GbParseOptions *options)
{
    GbCutter start = {.rest = cursor_over(text)};
    cutter_skip_space(&start);
    GbCursor lines = start.rest;

    /* Input that starts as JSON needs no vote, and may have no line's end for long. */
    if (lines.left > 0 && *lines.next == '{')
        return &json_format;

    size_t votes[COUNT_OF(formats) + 1] = {0};
    for (bool is_first = true; lines.left > 0; is_first = false) {
        if (!is_all && !memchr(lines.next, '\n', lines.left))
            break;

        size_t place = find_claimant(line_take(&lines), options);
        if (place == 0 && is_first)
            return &json_format;
        votes[place]++;
    }

    size_t winner = 0;
    for (size_t place = 1; place < COUNT_OF(formats); place++)
        winner = votes[place] >= votes[winner] ? place : winner;
    return votes[winner] > 0 ? formats[winner] : NULL;
}

/* JSON takes CR as white space, but a log would become one event. */
static bool check_line_ends(GbBytes start, const GbInputFormat *format, GbError *error)
{
    if (format == &json_format || memchr(start.data, '\n', start.length) ||
        !memchr(start.data, '\r', start.length - 1))
        return true;

    error_set(error, GB_ERROR_INVALID, "the lines end with CR alone");
    return error_hint(error, "Convert them, as with: tr '\\r' '\\n'");
}

const GbInputFormat *input_format_detect(GbArena *arena, GbSource *source,
                                         const GbParseOptions *options, GbError *error)
{
    GbBuffer held = {.arena = arena};
    for (;;) {
        GbBytes start = {source->pending.data, GB_MIN(source->pending.length, MAX_DETECTION_BYTES)};
        bool is_all = source->has_ended || start.length == MAX_DETECTION_BYTES;
        const GbInputFormat *format = vote(start, is_all, options);
        if (format)
            return check_line_ends(start, format, error) ? format : NULL;
        if (is_all)
            return formats[0];

        /* From the second round on, what is pending is what is held. */
        GbBytes seen = source_take(source, SIZE_MAX);
        if (held.length == 0)
            buffer_append_bytes(&held, seen);
        if (!source_fill(source, error))
            return NULL;
        buffer_append_bytes(&held, source->pending);
        source->pending = buffer_bytes(&held);
    }
}
