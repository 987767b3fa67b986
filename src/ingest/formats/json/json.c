/* JSON as people have it: one object a line, objects over many lines, arrays, and wrappers. */
#include "ingest/format.h"
#include "ingest/formats/json/search.h"
#include "ingest/formats/json/stated_time.h"
#include "ingest/formats/json/wrapper.h"

enum {
    /* How far past the place where an object broke a wrapper's first event is looked for. */
    WRAPPER_PEEK_BYTES = 4096,
};

typedef struct {
    bool has_objects;   /* events at the top, so that this is no stream of arrays or wrappers */
    bool is_line_based; /* the last object had a line to itself */
    bool is_in_array;
    uint64_t array_line; /* the last that was seen to hold an array, so as to search it only once */
    bool is_skipping_line;
    bool is_skipping_value;
    uint64_t element;
    GbJsonSearch search; /* outlasts the bytes in sight only while a value is skipped */

    bool has_wrappers;
    size_t wrapper_depth;   /* of the array that is open */
    unsigned next_warnings; /* for the next record */
} State;

static size_t skip_blanks(GbBytes text, size_t position)
{
    while (position < text.length && json_is_blank(text.data[position]))
        position++;
    return position;
}

static GbBytes in_sight(const GbCutter *cutter)
{
    return (GbBytes){cutter->rest.next, cutter->rest.left};
}

static void skip_value(GbCutter *cutter, State *state)
{
    size_t end = 0;
    state->is_skipping_value = !json_search_end(&state->search, in_sight(cutter), &end);
    cutter_take(cutter, state->is_skipping_value ? cutter->rest.left : end);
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
    uint64_t element = state->is_in_array ? state->element + 1 : 0;
    state->search = (GbJsonSearch){.indent = indent};

    if (json_search_end(&state->search, in_sight(cutter), &end)) {
        if (!state->is_in_array && state->search.depth == 0 &&
            !extend_over_litter(cutter, state, &end))
            return false;
    } else if (cutter->is_last) {
        state->is_in_array &= end != GB_NO_SUSPECT || state->search.depth == 0;
        end = end == GB_NO_SUSPECT ? cutter->rest.left : end;
    } else if (cutter->rest.left - end > cutter->event_bytes ||
               cutter->rest.left > 2 * cutter->event_bytes) {
        state->is_skipping_value = true;
        end = cutter->rest.left;
    } else {
        return false;
    }

    *record =
        (GbRecord){.line = cutter->line, .element = element, .warnings = state->next_warnings};
    record->text = cutter_take(cutter, end);
    state->element = element;
    state->next_warnings = 0;
    state->has_objects |= !state->is_in_array;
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
static bool opens_array(GbBytes text)
{
    size_t first = skip_blanks(text, 1);
    if (first < text.length && (text.data[first] == '\n' || text.data[first] == ']'))
        return true;

    for (size_t i = first; i < text.length && text.data[i] != '\n'; i++) {
        if (text.data[i] == '{')
            return true;
    }
    return false;
}

/* Takes the ], and what is left of a wrapper around it. */
static void close_array(GbCutter *cutter, State *state)
{
    cursor_u8(&cutter->rest);
    state->is_in_array = false;
    state->search = (GbJsonSearch){.depth = state->wrapper_depth, .last = ']'};
    if (state->wrapper_depth > 0)
        skip_value(cutter, state);
    state->wrapper_depth = 0;
}

/* What tells whether the next object is a wrapper. False if that is not yet in sight. */
static bool inspect_object(const GbCutter *cutter, const State *state, GbWrapperSuspect *suspect)
{
    GbBytes text = in_sight(cutter);
    GbJsonSearch search = {0};
    size_t end = 0;
    bool has_end = json_search_end(&search, text, &end);

    GbCutter after = *cutter;
    cursor_take(&after.rest, has_end ? end : text.length);
    cutter_skip_space(&after);

    /* Once the next object's first line is in sight, so is its first key. */
    bool sees_next =
        after.rest.left > WRAPPER_PEEK_BYTES || memchr(after.rest.next, '\n', after.rest.left);
    if (!sees_next && !cutter->is_last && !(cutter->is_idle && has_end) &&
        text.length <= cutter->event_bytes)
        return false;

    *suspect = (GbWrapperSuspect){
        .text = text,
        .is_whole = has_end && search.depth == 0 && end <= cutter->event_bytes,
        .next = in_sight(&after),
        .follows_wrapper = state->has_wrappers,
    };
    if (has_end)
        suspect->text.length =
            search.depth == 0 ? end : GB_MIN(end + WRAPPER_PEEK_BYTES, text.length);
    return true;
}

/* Enters the next object's array if it is a wrapper. False if more input must show that. */
static bool try_wrapper(GbCutter *cutter, State *state)
{
    const char *key = cutter->wrapping.key;
    GbWrapper wrapper;

    if (key) {
        GbBytes text = in_sight(cutter);
        size_t end = 0;
        if (json_search_end(&(GbJsonSearch){0}, text, &end))
            text.length = end;
        if (!wrapper_find(text, key, &wrapper))
            return true;
    } else {
        GbWrapperSuspect suspect;
        if (!inspect_object(cutter, state, &suspect))
            return false;
        if (!wrapper_guess(&suspect, cutter->parsing->time_field, &wrapper))
            return true;
    }

    cutter_take(cutter, wrapper.offset + 1);
    state->is_in_array = true;
    state->element = 0;
    state->has_wrappers = true;
    state->wrapper_depth = wrapper.depth;
    state->next_warnings = wrapper.has_company ? 1U << GB_WARNING_WRAPPER : 0;
    return true;
}

static bool may_be_wrapper(const GbCutter *cutter, const State *state)
{
    const GbWrapping *wrapping = &cutter->wrapping;
    if (state->is_in_array || cutter->rest.left == 0 || *cutter->rest.next != '{')
        return false;
    return wrapping->key ? wrapping->key[0] != '\0' : wrapping->is_guessed && !state->has_objects;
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
            close_array(cutter, state);
            continue;
        }
        if (next == '[' && !state->is_in_array && !state->has_objects &&
            (state->array_line == cutter->line || opens_array(in_sight(cutter)))) {
            state->array_line = cutter->line;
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
        skip_value(cutter, state);

    size_t indent = skip_to_record(cutter, state);
    while (may_be_wrapper(cutter, state)) {
        if (!try_wrapper(cutter, state))
            return false;
        if (!state->is_in_array)
            break;
        indent = skip_to_record(cutter, state);
    }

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

    return (state->is_line_based && take_whole_line(cutter, record)) ||
           take_value(cutter, state, indent, record);
}

static bool recognises(GbBytes line, const GbParseOptions *options)
{
    (void)options;
    size_t first = line.data[0] == '[' ? skip_blanks(line, 1) : 0;
    return first == line.length || line.data[first] == '{' ||
           (first > 0 && line.data[first] == ']');
}

const GbInputFormat json_format = {
    .name = "json",
    .state_size = sizeof(State),
    .recognises = recognises,
    .cut = cut,
    .parse = stated_time_parse,
};
