#include "event/value.h"

#include "common/cursor.h"
#include "common/json_text.h"
#include "event/number.h"

void value_append_json(GbBuffer *out, GbValue value)
{
    char room[GB_NUMBER_TEXT_SIZE];

    if (value.type == GB_VALUE_STRING)
        json_append_string(out, value_text(value));
    else if (value_has_text(value))
        buffer_append_bytes(out, value_text(value));
    else if (value_is_number(value))
        buffer_append_bytes(out, number_format(room, value.integer, value.scale));
    else if (value.type == GB_VALUE_BOOLEAN)
        buffer_append_string(out, value.integer ? "true" : "false");
    else
        buffer_append_string(out, "null");
}

/* Canonical text has \u only for control characters. */
static char read_control_escape(GbCursor *cursor)
{
    static const char digits[] = "0123456789abcdef";
    GbBytes code = cursor_take(cursor, 4);

    if (bytes_start_with(code, bytes_of("000")) || bytes_start_with(code, bytes_of("001"))) {
        const char *low = memchr(digits, code.data[3], sizeof(digits) - 1);
        if (low)
            return (char)(((code.data[2] - '0') * 16) + (low - digits));
    }
    return '\0';
}

/* The byte that an escape stands for; NUL if it is not canonical. */
static char read_escape(GbCursor *cursor)
{
    static const char meanings[UINT8_MAX + 1] = {
        ['b'] = '\b', ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r',
        ['t'] = '\t', ['"'] = '"',  ['\\'] = '\\',
    };

    uint8_t letter = cursor_u8(cursor);
    if (letter == 'u')
        return read_control_escape(cursor);
    return meanings[letter];
}

static GbValue string_from_json(GbArena *arena, GbBytes inside)
{
    if (!memchr(inside.data, '\\', inside.length))
        return value_of_text(GB_VALUE_STRING, inside);

    char *text = arena_alloc(arena, inside.length, 1);
    size_t length = 0;
    for (GbCursor cursor = cursor_over(inside); cursor.left > 0; length++) {
        text[length] = (char)cursor_u8(&cursor);
        if (text[length] == '\\')
            text[length] = read_escape(&cursor);
        if (text[length] == '\0')
            return (GbValue){0};
    }
    return value_of_text(GB_VALUE_STRING, (GbBytes){text, length});
}

static bool is_enclosed(GbBytes json, char first, char last)
{
    return json.length >= 2 && json.data[0] == first && json.data[json.length - 1] == last;
}

GbValue value_from_json(GbArena *arena, GbBytes json)
{
    if (is_enclosed(json, '"', '"'))
        return string_from_json(arena, (GbBytes){json.data + 1, json.length - 2});
    if (is_enclosed(json, '[', ']'))
        return value_of_text(GB_VALUE_ARRAY, json);
    if (is_enclosed(json, '{', '}'))
        return value_of_text(GB_VALUE_OBJECT, json);

    GbValue value;
    if (number_parse_short(json, &value))
        return value;
    if (bytes_equal(json, bytes_of("true")) || bytes_equal(json, bytes_of("false")))
        return (GbValue){.type = GB_VALUE_BOOLEAN, .integer = json.data[0] == 't'};
    if (bytes_equal(json, bytes_of("null")))
        return (GbValue){.type = GB_VALUE_NULL};

    GbNumber number;
    if (number_parse(json, &number) && number_text_length(&number) == json.length)
        return number_to_value(arena, &number);
    return (GbValue){0};
}
