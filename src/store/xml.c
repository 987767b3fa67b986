#include "store/xml.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/buffer.h"

static const struct {
    const char *spelling;
    char character;
} entities[] = {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}};

/* Gives what lies before the tag, and moves `rest` past it. */
static GbBytes take_through_tag(GbBytes *rest, const char *opening, const char *name)
{
    char tag[64];
    size_t length = (size_t)snprintf(tag, sizeof(tag), "%s%s>", opening, name);
    const char *found = rest->length ? memmem(rest->data, rest->length, tag, length) : NULL;
    if (!found)
        return (GbBytes){0};

    GbBytes before = {rest->data, (size_t)(found - rest->data)};
    *rest = (GbBytes){found + length, rest->length - before.length - length};
    return before;
}

GbBytes xml_take_element(GbBytes *rest, const char *name)
{
    bool has_begun = take_through_tag(rest, "<", name).data;
    return has_begun ? take_through_tag(rest, "</", name) : (GbBytes){0};
}

static char take_character(const char **text)
{
    for (size_t i = 0; **text == '&' && i < COUNT_OF(entities); i++) {
        size_t length = strlen(entities[i].spelling);
        if (strncmp(*text, entities[i].spelling, length) == 0) {
            *text += length;
            return entities[i].character;
        }
    }

    if (strncmp(*text, "&#", 2) == 0) {
        bool is_hex = (*text)[2] == 'x';
        char *end = NULL;
        long code = strtol(*text + 2 + is_hex, &end, is_hex ? 16 : 10);
        if (*end == ';' && code > 0 && code < 0x80) {
            *text = end + 1;
            return (char)code;
        }
    }
    return *(*text)++;
}

const char *xml_text(GbArena *arena, GbBytes xml, const char *name)
{
    GbBytes content = xml_take_element(&xml, name);
    GbBuffer text = {.arena = arena};
    for (const char *next = arena_printf(arena, "%.*s", BYTES_ARGS(content)); *next;)
        buffer_put_u8(&text, (uint8_t)take_character(&next));
    return buffer_string(&text);
}
