#include "segment/deep.h"

#include "common/cursor.h"
#include "common/json_text.h"
#include "event/path.h"

GbField deep_stored_field(GbField field)
{
    size_t depth = 0;
    for (size_t i = 0; i < field.path.length; i++) {
        if (field.path.data[i] == '/' && ++depth > GB_MAX_PATH_DEPTH)
            return (GbField){{field.path.data, i}, GB_READ_PATH_JSON};
    }
    return field;
}

/* Takes an object's next member, and the comma and space or the brace after it. */
static GbBytes take_member(GbCursor *cursor)
{
    GbBytes member = {cursor->next, 0};
    size_t depth = 0;
    bool is_in_string = false;

    while (!cursor->failed) {
        member.length = (size_t)(cursor->next - member.data);
        char byte = (char)cursor_u8(cursor);

        if (byte == '"') {
            is_in_string = !is_in_string;
        } else if (is_in_string) {
            cursor_take(cursor, byte == '\\');
        } else if (depth == 0 && (byte == ',' || byte == '}')) {
            cursor_take(cursor, byte == ',');
            break;
        } else if (byte == '{' || byte == '[') {
            depth++;
        } else if (byte == '}' || byte == ']') {
            depth--;
        }
    }
    return member;
}

/* Canonical text spells a key in only one way, so keys are compared as they are written. */
static GbBytes find_member(GbArena *arena, GbBytes json, GbBytes key)
{
    GbBuffer label = {.arena = arena};
    json_append_string(&label, key);
    buffer_append_string(&label, ": ");

    GbCursor cursor = cursor_over(json);
    if (cursor_u8(&cursor) != '{')
        cursor_fail(&cursor);

    while (cursor.left > 0) {
        GbBytes member = take_member(&cursor);
        if (bytes_start_with(member, buffer_bytes(&label)))
            return (GbBytes){member.data + label.length, member.length - label.length};
    }
    return bytes_of("");
}

GbValue deep_find(GbArena *arena, GbBytes json, GbBytes path)
{
    for (GbBytes key; json.length > 0 && path_next_key(arena, &path, &key);)
        json = find_member(arena, json, key);
    return json.length > 0 ? value_from_json(arena, json) : (GbValue){0};
}
