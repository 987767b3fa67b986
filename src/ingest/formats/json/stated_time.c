#include "ingest/formats/json/stated_time.h"

#include "common/cursor.h"
#include "ingest/formats/json/search.h"

void stated_time_append(GbBuffer *out, const char *time, const char *object)
{
    const char *members = object + 1;
    buffer_printf(out, "{\"" GB_STATED_TIME_KEY "\": \"%s\"%s", time, *members == '}' ? "" : ", ");
    buffer_append_string(out, members);
}

/* Leaves the cursor at the next member, or at the closing brace. */
static bool take_time(GbCursor *object, int64_t *time)
{
    if (!json_take_token(object, "{") || !json_take_token(object, "\"" GB_STATED_TIME_KEY "\"") ||
        !json_take_token(object, ":") || !json_take_token(object, "\""))
        return false;

    const char *end = memchr(object->next, '"', object->left);
    if (!end)
        return false;

    GbBytes written = cursor_take(object, (size_t)(end - object->next));
    cursor_u8(object);
    bool has_comma = json_take_token(object, ",");
    bool is_last = json_take_token(&(GbCursor){.next = object->next, .left = object->left}, "}");
    return has_comma != is_last && timestamp_read(value_of_text(GB_VALUE_STRING, written),
                                                  &(GbTimeRules){0}, time) == GB_TIME_READ;
}

bool stated_time_parse(GbParser *parser, GbBytes text, const int64_t *time, GbParseOutcome *outcome,
                       GbError *error)
{
    GbCursor object = cursor_over(text);
    int64_t stated = 0;
    if (!take_time(&object, &stated))
        return parser_add_in_place(parser, text, time, outcome, error);

    GbBuffer *draft = parser_draft(parser);
    buffer_put_u8(draft, '{');
    buffer_append_bytes(draft, cursor_take(&object, object.left));
    return parser_add_draft(parser, &stated, outcome, error);
}
