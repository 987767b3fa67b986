#include "ingest/formats/json/search.h"

enum {
    /* A suspect this deep proves the value broken, which bounds how often a byte is looked at. */
    MAX_SUSPECT_DEPTH = 16,
};

/* Whether JSON allows a value after what the search has seen. */
static bool expects_value(const GbJsonSearch *search)
{
    if (search->depth == 0 || search->depth > MAX_SUSPECT_DEPTH)
        return false;

    bool is_in_array = (search->array_levels >> (search->depth - 1)) & 1;
    return is_in_array ? search->last == '[' || search->last == ',' : search->last == ':';
}

/* Follows one byte outside strings that is no white space. True if it closes the value. */
static bool follow_token(GbJsonSearch *search, char byte)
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
    if (byte != '}' && byte != ']')
        return false;

    search->depth -= search->depth > 0;
    return search->depth == 0;
}

/* Most of the input lies inside strings, where only three bytes matter. */
static size_t count_plain_bytes(GbBytes text, size_t start)
{
    size_t end = start;
    while (end < text.length && text.data[end] != '"' && text.data[end] != '\\' &&
           text.data[end] != '\n')
        end++;
    return end - start;
}

bool json_search_end(GbJsonSearch *search, GbBytes text, size_t *end)
{
    *end = GB_NO_SUSPECT;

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
            if (search->is_in_string && !search->is_escaped)
                i += count_plain_bytes(text, i + 1);
        } else if (json_is_blank(byte)) {
            search->line_indent++;
        } else if (search->depth == 0 && (byte == ',' || byte == ']' || byte == '}') &&
                   search->last != '\0') {
            *end = i;
            return true;
        } else {
            if (byte == '{' && search->is_at_line_start && search->line_indent <= search->indent) {
                *end = *end == GB_NO_SUSPECT ? i : *end;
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
