/*
 * Finding where a JSON value ends, without parsing it.
 *
 * A value ends where its brackets balance. A broken one may never do so, and must not swallow its
 * neighbours. So a line that starts with { and is indented no more than the value is a suspect: it
 * may be the next event. Once the value proves broken, it is cut at its first suspect.
 */
#pragma once

#include <stdint.h>

#include "common/cursor.h"

enum {
    GB_NO_SUSPECT = 0,
};

/* Starts as `{.indent = n}`, and can go on over one piece of text after another. */
typedef struct {
    size_t indent; /* of the value's first line */
    size_t depth;
    uint64_t array_levels; /* bit n is set if the bracket opened at depth n is [ */
    size_t line_indent;
    bool is_at_line_start;
    bool is_in_string;
    bool is_escaped;
    char last; /* outside strings and white space */
} GbJsonSearch;

/* Sets *end and returns true if the value ends in the text. If not, *end is its first suspect. */
bool json_search_end(GbJsonSearch *search, GbBytes text, size_t *end);

static inline bool json_is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

/* Skips white space, and then takes the token if it comes next. */
static inline bool json_take_token(GbCursor *cursor, const char *token)
{
    while (cursor->left > 0 && (json_is_blank(*cursor->next) || *cursor->next == '\n'))
        cursor_u8(cursor);
    if (!bytes_start_with((GbBytes){cursor->next, cursor->left}, bytes_of(token)))
        return false;

    cursor_take(cursor, strlen(token));
    return true;
}
