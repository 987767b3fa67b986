/*
 * JSON as people have it: one object a line, objects over many lines, or arrays of either.
 *
 * A value ends where its brackets balance. A broken one may never do so, and must not swallow its
 * neighbours. So a line that starts with { and is indented no more than the value is a suspect: it
 * may be the next event. Once the value proves broken, it is cut at its first suspect.
 */
#include "ingest/format.h"

enum {
    /* A suspect this deep proves the value broken, which bounds how often a byte is looked at. */
    MAX_SUSPECT_DEPTH = 16,
    NO_SUSPECT = 0,
};

/* The search for a value's end. It outlasts the bytes in sight only if the value is oversized. */
typedef struct {
    size_t indent; /* of the value's first line */
    size_t depth;
    uint64_t array_levels; /* bit n is set if the bracket opened at depth n is [ */
    size_t line_indent;
    bool is_at_line_start;
    bool is_in_string;
    bool is_escaped;
    char last; /* outside strings and white space */
} Search;

typedef struct {
    bool has_objects;   /* at the top, so that this is no stream of arrays */
    bool is_line_based; /* the last object had a line to itself */
    bool is_in_array;
    bool is_skipping_line;
    bool is_skipping_value;
    uint64_t element;
    Search search;
} State;

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static size_t skip_blanks(GbBytes text, size_t position)
{
    while (position < text.length && is_blank(text.data[position]))
        position++;
    return position;
}

static GbBytes in_sight(const GbCutter *cutter)
{
    return (GbBytes){cutter->rest.next, cutter->rest.left};
}

/* Whether JSON allows a value after what the search has seen. */
static bool expects_value(const Search *search)
{
    if (search->depth == 0 || search->depth > MAX_SUSPECT_DEPTH)
        return false;

    bool is_in_array = (search->array_levels >> (search->depth - 1)) & 1;
    return is_in_array ? search->last == '[' || search->last == ',' : search->last == ':';
}

/* Follows one byte outside strings that is no white space. True if it closes the value. */
static bool follow_token(Search *search, char byte)
{
    search->last = byte;
    search->is_at_line_start = false;
    search->is_in_string = byte == '"';

    if (byte == '{' || byte == '[') {
        if (search->depth < MAX_SUSPECT_DEPTH) {
            search->array_levels &= (UINT64_C(1) << search->depth) - 1;
            search->array_levels |= (uint64_t)(byte == '[') << search->depth;
        }
        search->depth++;
    }
    return (byte == '}' || byte == ']') && (search->depth == 0 || --search->depth == 0);
}

/* Sets *end and returns true if the value ends in the text. If not, *end is its first suspect. */
static bool search_end(Search *search, GbBytes text, size_t *end)
{
    *end = NO_SUSPECT;

    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (byte == '\n') {
            /* No string goes on past its line. */
            search->is_in_string = false;
            search->is_escaped = false;
            search->is_at_line_start = true;
            search->line_indent = 0;
        } else if (search->is_in_string) {
            search->is_in_string = search->is_escaped || byte != '"';
            search->is_escaped = !search->is_escaped && byte == '\\';
        } else if (is_blank(byte)) {
            search->line_indent++;
        } else if (search->depth == 0 && (byte == ',' || byte == ']' || byte == '}') &&
                   search->last != '\0') {
            *end = i;
            return true;
        } else {
            if (byte == '{' && search->is_at_line_start && search->line_indent <= search->indent) {
                *end = *end == NO_SUSPECT ? i : *end;
                if (!expects_value(search))
                    return true;
            }
            if (follow_token(search, byte)) {
                *end = i + 1;
                return true;
            }
        }
    }
    return false;
}

static GbBytes take_counting_lines(GbCutter *cutter, size_t length)
{
    GbBytes text = cursor_take(&cutter->rest, length);
    for (size_t i = 0; i < text.length; i++)
        cutter->line += text.data[i] == '\n';
    return text;
}

static void skip_oversized_value(GbCutter *cutter, State *state)
{
    size_t end = 0;
    state->is_skipping_value = !search_end(&state->search, in_sight(cutter), &end);
    take_counting_lines(cutter, state->is_skipping_value ? cutter->rest.left : end);
}

/*
 * Text after an object on its line, other than a comma or the next object, shows that its braces
 * balanced by accident. Then the whole line goes with it. False if that is not yet in sight.
 */
static bool extend_over_litter(const GbCutter *cutter, State *state, size_t *end)
{
    GbBytes text = in_sight(cutter);
    size_t next = skip_blanks(text, *end);
    if (next < text.length && text.data[next] == ',')
        next = skip_blanks(text, next + 1);

    if (next < text.length && text.data[next] == '{') {
        state->is_line_based = false;
        return true;
    }

    const char *line_end = memchr(text.data + next, '\n', text.length - next);
    if (!line_end && !cutter->is_last && text.length <= cutter->event_bytes)
        return false;

    state->is_line_based = !memchr(text.data, '\n', *end);
    if (next < text.length && text.data[next] != '\n') {
        *end = line_end ? (size_t)(line_end - text.data) : text.length;
        state->is_skipping_line = !line_end;
    }
    return true;
}

static bool take_value(GbCutter *cutter, State *state, size_t indent, GbRecord *record)
{
    size_t end = 0;
    state->search = (Search){.indent = indent};

    if (search_end(&state->search, in_sight(cutter), &end)) {
        if (!state->is_in_array && state->search.depth == 0 &&
            !extend_over_litter(cutter, state, &end))
            return false;
    } else if (cutter->is_last) {
        state->is_in_array &= end != NO_SUSPECT || state->search.depth == 0;
        end = end == NO_SUSPECT ? cutter->rest.left : end;
    } else if (cutter->rest.left - end > cutter->event_bytes ||
               cutter->rest.left > 2 * cutter->event_bytes) {
        state->is_skipping_value = true;
        end = cutter->rest.left;
    } else {
        return false;
    }

    *record =
        (GbRecord){.line = cutter->line, .element = state->is_in_array ? ++state->element : 0};
    record->text = take_counting_lines(cutter, end);
    return true;
}

/* The short cut for NDJSON: no valid value goes on past a } that ends a line and meets a {. */
static bool take_whole_line(GbCutter *cutter, GbRecord *record)
{
    GbBytes text = in_sight(cutter);
    const char *newline = memchr(text.data, '\n', text.length - 1);
    if (!newline || newline[1] != '{')
        return false;

    size_t length = (size_t)(newline - text.data) - (newline[-1] == '\r');
    if (text.data[length - 1] != '}')
        return false;

    *record = (GbRecord){.text = cursor_take(&cutter->rest, length), .line = cutter->line};
    return true;
}

/* Whether the [ that is next holds events, rather than starting a line such as "[main] ready". */
static bool opens_array(const GbCutter *cutter)
{
    GbBytes text = in_sight(cutter);
    size_t first = skip_blanks(text, 1);
    if (first < text.length && (text.data[first] == '\n' || text.data[first] == ']'))
        return true;

    for (size_t i = first; i < text.length && text.data[i] != '\n'; i++) {
        if (text.data[i] == '{')
            return true;
    }
    return false;
}

/* Takes what lies between records, and gives the indentation of the next. */
static size_t skip_to_record(GbCutter *cutter, State *state)
{
    for (;;) {
        const char *start = cutter->rest.next;
        cutter_skip_space(cutter);
        if (cutter->rest.left == 0)
            return 0;

        char next = *cutter->rest.next;
        if (next == ']' && state->is_in_array) {
            state->is_in_array = false;
        } else if (next == '[' && !state->is_in_array && !state->has_objects &&
                   opens_array(cutter)) {
            state->is_in_array = true;
            state->element = 0;
        } else if (next != ',') {
            const char *newline = memrchr(start, '\n', (size_t)(cutter->rest.next - start));
            return newline ? (size_t)(cutter->rest.next - newline - 1) : 0;
        }
        cursor_u8(&cutter->rest);
    }
}

static bool cut(GbCutter *cutter, GbRecord *record)
{
    State *state = cutter->state;
    if (state->is_skipping_line)
        cutter_take_line(cutter, record, &state->is_skipping_line);
    if (state->is_skipping_value)
        skip_oversized_value(cutter, state);

    size_t indent = skip_to_record(cutter, state);
    if (cutter->rest.left == 0) {
        if (!cutter->is_last || !state->is_in_array)
            return false;

        state->is_in_array = false;
        *record =
            (GbRecord){.line = cutter->line, .fault = "invalid JSON: the array is not closed"};
        return true;
    }

    if (state->is_in_array)
        return take_value(cutter, state, indent, record);
    if (*cutter->rest.next != '{')
        return cutter_take_line(cutter, record, &state->is_skipping_line);

    state->has_objects = true;
    return (state->is_line_based && take_whole_line(cutter, record)) ||
           take_value(cutter, state, indent, record);
}

const GbInputFormat json_format = {
    .name = "json",
    .state_size = sizeof(State),
    .cut = cut,
    .parse = parser_add_in_place,
};
