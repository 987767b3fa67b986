#include "ingest/formats/log_line.h"

#include <ctype.h>

#include "common/json_text.h"
#include "event/written_time.h"

#define MAX_JOINED_BYTES GB_MIB

enum {
    /* An access log with its virtual host has four words before the time. */
    MAX_WORDS_BEFORE_TIME = 4,
    MAX_BYTES_BEFORE_TIME = 200,
    /* Java prints up to 1,024 frames for each exception. */
    MAX_JOINED_LINES = 4096,
    EPOCH_SECOND_DIGITS = 10,
};

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\t';
}

static size_t skip_digits(GbBytes text, size_t position)
{
    while (position < text.length && isdigit((unsigned char)text.data[position]))
        position++;
    return position;
}

/* The length of the epoch that the line starts with, as Squid's do. Those from 2001 to 2033. */
static size_t measure_epoch(GbBytes line)
{
    size_t end = skip_digits(line, 0);
    bool has_usual_unit = end >= EPOCH_SECOND_DIGITS &&
                          end <= EPOCH_SECOND_DIGITS + GB_NANOSECOND_DIGITS &&
                          (end - EPOCH_SECOND_DIGITS) % 3 == 0;
    if (!has_usual_unit || line.data[0] != '1')
        return 0;

    if (end < line.length && line.data[end] == '.' && skip_digits(line, end + 1) > end + 1)
        end = skip_digits(line, end + 1);
    return end == line.length || !isalpha((unsigned char)line.data[end]) ? end : 0;
}

/* Whether the text ends in a terminal's colour code, such as ESC[32m. */
static bool ends_with_colour(GbBytes text)
{
    const char *escape = memrchr(text.data, '\x1b', text.length);
    return escape && memchr(escape, 'm', (size_t)(text.data + text.length - escape)) ==
                         text.data + text.length - 1;
}

/* Not after a point or a dash, so that a date in a file's name is not taken. */
static bool may_start_time(GbBytes line, size_t position)
{
    if (position == 0)
        return true;

    char before = line.data[position - 1];
    if (before == 'm')
        return ends_with_colour((GbBytes){line.data, position});
    return before != '\0' && strchr(" \t[(<>\"'=|,:;", before);
}

static GbBytes find_date_alone(GbBytes line)
{
    GbWrittenTime time;
    size_t length = written_time_read(line, NULL, &time);
    bool is_word = length > 0 && (length == line.length || is_space(line.data[length]));
    return (GbBytes){line.data, is_word && !time.is_ambiguous ? length : 0};
}

GbBytes log_line_time(GbBytes line, const char *time_format)
{
    size_t length = !time_format || strstr(time_format, "%s") ? measure_epoch(line) : 0;
    if (length > 0)
        return (GbBytes){line.data, length};

    size_t words = 0;
    size_t limit = GB_MIN(line.length, MAX_BYTES_BEFORE_TIME);
    for (size_t i = 0; i < limit && words <= MAX_WORDS_BEFORE_TIME; i++) {
        if (is_space(line.data[i])) {
            words += i > 0 && !is_space(line.data[i - 1]);
        } else if ((time_format || isalnum((unsigned char)line.data[i])) &&
                   may_start_time(line, i)) {
            GbWrittenTime time;
            length =
                written_time_read((GbBytes){line.data + i, line.length - i}, time_format, &time);
            if (length > 0 && time.has_clock)
                return (GbBytes){line.data + i, length};
        }
    }
    return time_format ? (GbBytes){line.data, 0} : find_date_alone(line);
}

void log_line_append_time(GbBuffer *out, GbBytes time, const GbParseOptions *options)
{
    json_append_string(out, bytes_of(options->time_field ? options->time_field : "timestamp"));
    buffer_put_u8(out, ':');
    json_append_string(out, time);
    buffer_put_u8(out, ',');
}

void log_lines_append_json(GbBuffer *out, GbBytes first, GbBytes rest)
{
    json_append_string(out, first);
    for (GbCursor lines = cursor_over(rest); lines.left > 0;) {
        /* The quotes that close one line and open the next become the \n between them. */
        size_t joint = out->length - 1;
        json_append_string(out, line_take(&lines));
        out->data[joint] = '\\';
        out->data[joint + 1] = 'n';
    }
}

static GbBytes without_indent(GbBytes line)
{
    while (line.length > 0 && is_space(line.data[0]))
        line = (GbBytes){line.data + 1, line.length - 1};
    return line;
}

static bool word_ends_with(GbBytes word, const char *ending)
{
    size_t length = strlen(ending);
    return word.length > length && memcmp(word.data + word.length - length, ending, length) == 0;
}

/* Such a line may quote a time, which is not its own. */
static bool is_of_stack_trace(GbBytes line, const GbParseOptions *options)
{
    GbBytes text = without_indent(line);
    if (text.length < line.length) {
        GbBytes time = log_line_time(text, options->time_format);
        return time.length == 0 || time.data != text.data;
    }

    const char *space = memchr(text.data, ' ', text.length);
    GbBytes word = {text.data, space ? (size_t)(space - text.data) : text.length};
    return bytes_start_with(text, bytes_of("Caused by:")) || word_ends_with(word, "Exception:") ||
           word_ends_with(word, "Error:");
}

/* Extends the record over the lines that belong to it. False if the input must say more first. */
static bool join_lines(GbCutter *cutter, GbRecord *record, GbLineTest *starts_event)
{
    const GbParseOptions *options = cutter->parsing;
    const GbBytes head = record->text;
    size_t max_bytes = GB_MIN(MAX_JOINED_BYTES, cutter->event_bytes / 2);
    bool takes_any_line = false;

    GbCursor ahead = cutter->rest;
    line_take(&ahead);
    for (size_t count = 1; count < MAX_JOINED_LINES; count++) {
        bool is_at_end = ahead.left == 0;
        GbBytes line = line_take(&ahead);
        if ((size_t)(ahead.next - head.data) > max_bytes || (is_at_end && cutter->is_last))
            break;
        if (!cutter->is_last && (is_at_end || ahead.next[-1] != '\n'))
            return cutter->is_idle;
        if (without_indent(line).length == 0)
            continue;

        if (!is_of_stack_trace(line, options)) {
            if (starts_event(line, options) || !(takes_any_line || starts_event(head, options)))
                break;
            takes_any_line = true;
        }
        record->text.length = (size_t)(line.data - head.data) + line.length;
    }
    return true;
}

bool log_lines_cut(GbCutter *cutter, GbRecord *record, GbLineTest *starts_event)
{
    bool *is_skipping = cutter->state;
    if (!cutter_take_next_line(cutter, record, is_skipping))
        return false;

    GbBytes head = record->text;
    size_t taken = (size_t)(cutter->rest.next - head.data);
    if (!*is_skipping && !join_lines(cutter, record, starts_event)) {
        cutter->rest = cursor_over((GbBytes){head.data, taken + cutter->rest.left});
        return false;
    }

    if (record->text.length > taken)
        cutter_take(cutter, record->text.length - taken);
    return true;
}

bool log_lines_check(GbBytes text, const GbParseOptions *options, GbError *error)
{
    if (!parse_check_size(options, text.length, error))
        return false;

    if (!memchr(text.data, '\0', text.length))
        return true;

    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.data[i] == '\0';
    return count * 3 < text.length || error_set(error, GB_ERROR_INVALID, GB_NUL_BYTES_MESSAGE);
}
