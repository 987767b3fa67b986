#include "common/row.h"

#include <ctype.h>

#include "common/json_text.h"

/* "2026-01-01 02:00:00.25+02" as to_json spells it: "2026-01-01T02:00:00.25+02:00". */
static void append_timestamp(GbBuffer *out, const char *text)
{
    const char *time = strchr(text, ' ');
    if (!time || text[strspn(text, "0123456789-+:. ")] != '\0') {
        json_append_string(out, bytes_of(text));
        return;
    }

    const char *zone = strpbrk(time, "+-");
    buffer_printf(out, "\"%.*sT%s%s\"", (int)(time - text), text, time + 1,
                  zone && !strchr(zone, ':') ? ":00" : "");
}

/* The type json keeps its line breaks, and they can only lie between tokens. */
static void append_on_one_line(GbBuffer *out, const char *json)
{
    while (*json) {
        size_t length = strcspn(json, "\r\n");
        buffer_append(out, json, length);
        json += length + strspn(json + length, "\r\n");
    }
}

static void append_scalar(GbBuffer *out, GbCellKind kind, const char *text)
{
    bool is_numeric = kind == GB_CELL_NUMBER || kind == GB_CELL_SIZE;

    if (is_numeric && isdigit((unsigned char)text[text[0] == '-']))
        buffer_append_string(out, text);
    else if (kind == GB_CELL_BOOLEAN)
        buffer_append_string(out, text[0] == 't' ? "true" : "false");
    else if (kind == GB_CELL_TIMESTAMP)
        append_timestamp(out, text);
    else if (kind == GB_CELL_JSON)
        append_on_one_line(out, text);
    else
        json_append_string(out, bytes_of(text));
}

/* Reads an array's element without its quoting, and returns what follows it. */
static const char *read_element(const char *next, GbBuffer *element)
{
    bool quoted = *next == '"';
    element->length = 0;

    for (next += quoted; *next && !strchr(quoted ? "\"" : ",}", *next); next++) {
        if (*next == '\\' && next[1])
            next++;
        buffer_put_u8(element, (uint8_t)*next);
    }
    return next + (*next == '"');
}

static void append_array(GbBuffer *out, GbCellKind kind, const char *text)
{
    GbBuffer element = {.arena = arena_create()};

    /* Bounds such as [0:2]= may come first, and JSON has no place for them. */
    for (const char *next = text + strcspn(text, "{"); *next;) {
        const char *punctuation = "{},";
        const char *found = strchr(punctuation, *next);
        if (found) {
            buffer_put_u8(out, (uint8_t)"[],"[found - punctuation]);
            next++;
            continue;
        }

        bool quoted = *next == '"';
        next = read_element(next, &element);
        if (!quoted && strcmp(buffer_string(&element), "NULL") == 0)
            buffer_append_string(out, "null");
        else
            append_scalar(out, kind, buffer_string(&element));
    }
    arena_destroy(element.arena);
}

void row_append_json(GbBuffer *out, const GbHeading *headings, const char *const *cells,
                     size_t count)
{
    buffer_put_u8(out, '{');
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            buffer_put_u8(out, ',');
        json_append_string(out, bytes_of(headings[i].name));
        buffer_put_u8(out, ':');

        if (!cells[i])
            buffer_append_string(out, "null");
        else if (headings[i].is_array)
            append_array(out, headings[i].kind, cells[i]);
        else
            append_scalar(out, headings[i].kind, cells[i]);
    }
    buffer_append_string(out, "}\n");
}
