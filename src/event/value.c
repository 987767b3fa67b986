#include "event/value.h"

#include "common/json_text.h"
#include "event/number.h"
#include "event/unescape.h"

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

static GbValue string_from_json(GbArena *arena, GbBytes inside)
{
    bool was_mended = false;
    if (!unescape_string(arena, &inside, &was_mended) || was_mended)
        return (GbValue){0};
    return value_of_text(GB_VALUE_STRING, inside);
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
