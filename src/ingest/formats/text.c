/* Plain-text logs: the time near the start of a line, and the rest as the message. */
#include "common/json_text.h"
#include "ingest/formats/log_line.h"

static bool has_time(GbBytes line, const GbParseOptions *options)
{
    return log_line_time(line, options->time_format).length > 0;
}

/* In pretty-printed JSON, a member that holds a time is indented, or starts with its key. */
static bool recognises(GbBytes line, const GbParseOptions *options)
{
    GbBytes time = log_line_time(line, options->time_format);
    return time.length > 0 && (!strchr(" \t\"", line.data[0]) || time.data <= line.data + 1);
}

static bool cut(GbCutter *cutter, GbRecord *record)
{
    return log_lines_cut(cutter, record, has_time);
}

static bool starts_with_one_of(GbCursor text, const char *bytes)
{
    return text.left > 0 && *text.next != '\0' && strchr(bytes, *text.next);
}

/* Takes the time's own brackets, and the space or mark that set it apart, off its two sides. */
static void trim_around_time(GbBytes *before, GbCursor *after)
{
    static const char *const pairs[] = {"[]", "()", "<>", "\"\""};
    for (size_t i = 0; i < COUNT_OF(pairs) && before->length > 0; i++) {
        if (before->data[before->length - 1] == pairs[i][0] &&
            starts_with_one_of(*after, pairs[i] + 1)) {
            before->length--;
            cursor_u8(after);
            break;
        }
    }

    while (before->length > 0 && strchr(" \t", before->data[before->length - 1]))
        before->length--;
    if (before->length > 0)
        return;

    while (starts_with_one_of(*after, " \t"))
        cursor_u8(after);
    if (after->left > 1 && starts_with_one_of(*after, "-|:,") && after->next[1] == ' ')
        cursor_take(after, 2);
}

static void append_message(GbBuffer *out, GbBytes line, GbBytes time, GbBytes more_lines)
{
    GbBytes before = {line.data, (size_t)(time.data - line.data)};
    GbCursor after = cursor_over(line);
    cursor_take(&after, before.length + time.length);
    if (time.length > 0)
        trim_around_time(&before, &after);

    /* The quotes between the two sides are taken out again. */
    json_append_string(out, before);
    size_t joint = --out->length;
    log_lines_append_json(out, (GbBytes){after.next, after.left}, more_lines);
    out->length--;
    memmove(out->data + joint, out->data + joint + 1, out->length - joint);
}

static bool parse(GbParser *parser, GbBytes text, const int64_t *time, GbParseOutcome *outcome,
                  GbError *error)
{
    const GbParseOptions *options = parser_options(parser);
    if (!log_lines_check(text, options, error))
        return false;

    GbCursor lines = cursor_over(text);
    GbBytes line = line_take(&lines);
    GbBytes written = log_line_time(line, options->time_format);

    GbBuffer *out = parser_draft(parser);
    buffer_put_u8(out, '{');
    if (written.length > 0)
        log_line_append_time(out, written, options);
    buffer_append_string(out, "\"message\":");
    append_message(out, line, written, (GbBytes){lines.next, lines.left});
    buffer_put_u8(out, '}');
    return parser_add_draft(parser, time, outcome, error);
}

const GbInputFormat text_format = {
    .name = "text",
    .state_size = sizeof(bool),
    .recognises = recognises,
    .cut = cut,
    .parse = parse,
};
