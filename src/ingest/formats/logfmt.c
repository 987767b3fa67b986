/* logfmt: key=value pairs, as in `ts=2026-01-01T00:00:00Z level=info msg="it works" ms=4.5`. */
#include <ctype.h>

#include "common/json_text.h"
#include "event/number.h"
#include "ingest/formats/log_line.h"

typedef struct {
    GbBytes key;
    GbBytes value; /* if it is quoted, what stands between the quotes */
    bool has_value;
    bool is_quoted;
} Pair;

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\t';
}

static GbBytes take_word(GbCursor *line, bool ends_at_equals)
{
    size_t length = 0;
    while (length < line->left && !is_space(line->next[length]) &&
           !(ends_at_equals && line->next[length] == '='))
        length++;
    return cursor_take(line, length);
}

/* Fails the cursor if the closing quote is missing. */
static GbBytes take_quoted(GbCursor *line)
{
    size_t length = 0;
    while (length < line->left && line->next[length] != '"')
        length += line->next[length] == '\\' ? 2 : 1;

    GbBytes text = cursor_take(line, length);
    cursor_u8(line);
    return text;
}

static bool next_pair(GbCursor *line, Pair *pair)
{
    while (line->left > 0 && is_space(*line->next))
        cursor_u8(line);
    if (line->left == 0)
        return false;

    *pair = (Pair){.key = take_word(line, true)};
    pair->has_value = cursor_take_if(line, '=');
    pair->is_quoted = pair->has_value && cursor_take_if(line, '"');
    if (pair->has_value)
        pair->value = pair->is_quoted ? take_quoted(line) : take_word(line, false);
    return true;
}

static bool take_plain_pair(GbCursor *line)
{
    Pair pair;
    return next_pair(line, &pair) && pair.has_value && pair.key.length > 0 &&
           !strchr("{[(\"", pair.key.data[0]);
}

/* A line of another form is kept as plain text. */
static bool starts_with_pair(GbBytes line)
{
    GbCursor cursor = cursor_over(line);
    return take_plain_pair(&cursor);
}

static bool is_logfmt(GbBytes line, const GbParseOptions *options)
{
    (void)options;
    GbCursor cursor = cursor_over(line);
    Pair second;
    return take_plain_pair(&cursor) && (!next_pair(&cursor, &second) || second.has_value);
}

static bool starts_event(GbBytes line, const GbParseOptions *options)
{
    return starts_with_pair(line) || log_line_time(line, options->time_format).length > 0;
}

static bool cut(GbCutter *cutter, GbRecord *record)
{
    return log_lines_cut(cutter, record, starts_event);
}

/* The length of the JSON escape that the text starts with, or 0. */
static size_t measure_escape(GbCursor text)
{
    if (!cursor_take_if(&text, '\\') || text.left == 0)
        return 0;
    if (!cursor_take_if(&text, 'u'))
        return *text.next != '\0' && strchr("\"\\bfnrt", *text.next) ? 2 : 0;

    for (size_t i = 0; i < 4; i++) {
        if (!isxdigit(cursor_u8(&text)))
            return 0;
    }
    return strlen("\\u0000");
}

/* The escapes are JSON's. Any other backslash, as in "C:\Users", stands for itself. */
static void append_quoted(GbBuffer *out, GbBytes value)
{
    buffer_put_u8(out, '"');
    for (GbCursor text = cursor_over(value); text.left > 0;) {
        size_t escape = measure_escape(text);
        if (escape > 0) {
            buffer_append_bytes(out, cursor_take(&text, escape));
            continue;
        }

        uint8_t byte = cursor_u8(&text);
        if (byte < ' ' || byte == '\\')
            buffer_printf(out, "\\u%04x", byte);
        else
            buffer_put_u8(out, byte);
    }
    buffer_put_u8(out, '"');
}

/* An exponent needs its sign, so that a hexadecimal id such as 123e4567 stays text. */
static bool is_number(GbBytes word)
{
    GbNumber number;
    if (!number_parse(word, &number))
        return false;

    for (size_t i = 1; i < word.length; i++) {
        if (tolower((unsigned char)word.data[i - 1]) == 'e')
            return word.data[i] == '+' || word.data[i] == '-';
    }
    return true;
}

static void append_value(GbBuffer *out, const Pair *pair)
{
    GbBytes value = pair->value;
    if (!pair->has_value)
        buffer_append_string(out, "true");
    else if (pair->is_quoted)
        append_quoted(out, value);
    else if (is_number(value) || bytes_equal(value, bytes_of("true")) ||
             bytes_equal(value, bytes_of("false")) || bytes_equal(value, bytes_of("null")))
        buffer_append_bytes(out, value);
    else
        json_append_string(out, value);
}

/* Appends each pair as a member, with a comma after it. */
static bool append_pairs(GbBuffer *out, GbBytes text, size_t limit, GbError *error)
{
    GbCursor line = cursor_over(text);
    for (Pair pair; out->length <= limit && next_pair(&line, &pair);) {
        json_append_string(out, pair.key);
        buffer_put_u8(out, ':');
        append_value(out, &pair);
        buffer_put_u8(out, ',');
    }
    return !line.failed ||
           error_set(error, GB_ERROR_INVALID, "invalid logfmt: a quoted value is not closed");
}

static bool parse(GbParser *parser, GbBytes text, const int64_t *time, GbParseOutcome *outcome,
                  GbError *error)
{
    const GbParseOptions *options = parser_options(parser);
    if (!log_lines_check(text, options, error))
        return false;

    GbCursor lines = cursor_over(text);
    GbBytes line = line_take(&lines);
    GbBuffer *out = parser_draft(parser);
    buffer_put_u8(out, '{');

    if (!starts_with_pair(line)) {
        GbBytes written = log_line_time(line, options->time_format);
        GbBytes after = {line.data + written.length, line.length - written.length};
        if (written.data != line.data || !starts_with_pair(after))
            return text_format.parse(parser, text, time, outcome, error);

        log_line_append_time(out, written, options);
        line = after;
    }
    if (!append_pairs(out, line, options->limits.event_bytes + 1, error))
        return false;

    if (lines.left > 0) {
        GbBytes first = line_take(&lines);
        buffer_append_string(out, "\"stack_trace\":");
        log_lines_append_json(out, first, (GbBytes){lines.next, lines.left});
    } else {
        out->length--;
    }
    buffer_put_u8(out, '}');
    return parser_add_draft(parser, time, outcome, error);
}

const GbInputFormat logfmt_format = {
    .name = "logfmt",
    .state_size = sizeof(bool),
    .recognises = is_logfmt,
    .cut = cut,
    .parse = parse,
};
