#include "event/tree.h"

#include <stdlib.h>

#include "common/json_text.h"
#include "event/number.h"
#include "event/unescape.h"

enum {
    MAX_QUOTED_BYTES = 40,
};

static void warn(GbTreeReader *reader, GbWarning warning)
{
    reader->outcome->warnings |= 1U << warning;
}

bool tree_grow(GbTreeReader *reader, size_t bytes, GbError *error)
{
    if (bytes > reader->room) {
        return error_set(error, GB_ERROR_LIMIT,
                         "with its numbers and paths written out, the event is larger than the "
                         "limit of %zu bytes",
                         reader->limits->event_bytes);
    }

    reader->room -= bytes;
    reader->outcome->growth += bytes;
    return true;
}

static bool read_number(GbTreeReader *reader, const GbNumber *number, GbValue *value,
                        GbError *error)
{
    size_t length = number_text_length(number);
    if (length == 0) {
        warn(reader, GB_WARNING_HUGE_NUMBER);
        value->type = GB_VALUE_STRING;
        return true;
    }

    if (length > value->length && !tree_grow(reader, length - value->length, error))
        return false;
    *value = number_to_value(reader->arena, number);
    return true;
}

static bool refuse_word(GbBytes word, GbError *error)
{
    if (strchr(",:]}", word.data[0]) && word.data[0] != '\0')
        return error_set(error, GB_ERROR_INVALID, "invalid JSON: a value is missing before '%c'",
                         word.data[0]);

    /* Stop at a character's start, so that the message stays UTF-8. */
    size_t length = GB_MIN(word.length, MAX_QUOTED_BYTES);
    while (length < word.length && (word.data[length] & 0xc0) == 0x80)
        length--;
    return error_set(error, GB_ERROR_INVALID, "invalid JSON: %.*s is not a value", (int)length,
                     word.data);
}

static bool read_word(GbTreeReader *reader, GbValue *value, GbError *error)
{
    GbBytes word = value_text(*value);
    GbNumber number;

    if (number_parse_short(word, value))
        return true;

    if (bytes_equal(word, bytes_of("true")) || bytes_equal(word, bytes_of("false"))) {
        *value = (GbValue){.type = GB_VALUE_BOOLEAN, .integer = word.data[0] == 't'};
    } else if (bytes_equal(word, bytes_of("null"))) {
        *value = (GbValue){.type = GB_VALUE_NULL};
    } else if (number_parse(word, &number)) {
        return read_number(reader, &number, value, error);
    } else if (bytes_equal(word, bytes_of("NaN")) || bytes_equal(word, bytes_of("Infinity")) ||
               bytes_equal(word, bytes_of("-Infinity"))) {
        warn(reader, GB_WARNING_NOT_FINITE);
        value->type = GB_VALUE_STRING;
    } else {
        return refuse_word(word, error);
    }
    return true;
}

static bool read_escapes(GbTreeReader *reader, const char **data, uint32_t *length, GbError *error)
{
    GbBytes text = {*data, *length};
    bool was_mended = false;
    if (!unescape_string(reader->arena, &text, &was_mended))
        return error_set(error, GB_ERROR_INVALID,
                         "invalid JSON: a string has a backslash that starts no escape");

    if (was_mended)
        warn(reader, GB_WARNING_BAD_CHARACTER);
    *data = text.data;
    *length = (uint32_t)text.length;
    return true;
}

static bool read_nodes(GbTreeReader *reader, GbNode *root, bool has_escapes, GbError *error)
{
    for (GbNode *node = root, *end = root + root->span; node < end; node++) {
        GbValue *value = &node->value;
        if (has_escapes && (!read_escapes(reader, &node->key, &node->key_length, error) ||
                            (value->type == GB_VALUE_STRING &&
                             !read_escapes(reader, &value->text, &value->length, error))))
            return false;

        if (value->type == GB_VALUE_NUMBER && !read_word(reader, value, error))
            return false;
    }
    return true;
}

static bool refuse_scan(const GbTreeReader *reader, GbJsonScan scan, GbError *error)
{
    static const char *const reasons[] = {
        [GB_SCAN_EMPTY] = "the event is empty",
        [GB_SCAN_NOT_OBJECT] = "an event must be a JSON object",
        [GB_SCAN_NOT_UTF8] = "the event is not UTF-8",
        [GB_SCAN_OPEN_STRING] = "invalid JSON: a string is not closed",
        [GB_SCAN_CONTROL_CHARACTER] = "invalid JSON: a string holds an unescaped control character",
        [GB_SCAN_UNFINISHED] = "invalid JSON: the event does not end with its closing brace",
        [GB_SCAN_TRAILING_TEXT] = "invalid JSON: text follows the event's closing brace",
    };

    if (scan.status == GB_SCAN_TOO_DEEP)
        return error_set(error, GB_ERROR_LIMIT, "the event is nested deeper than the limit of %zu",
                         reader->limits->nesting);
    if (scan.status == GB_SCAN_SYNTAX)
        return error_set(error, GB_ERROR_INVALID,
                         "invalid JSON: a quoted key, colon, comma or bracket is missing or "
                         "misplaced near byte %zu",
                         scan.offset);
    return error_set(error, GB_ERROR_INVALID, "%s", reasons[scan.status]);
}

GbNode *tree_read(GbTreeReader *reader, GbBytes text, GbError *error)
{
    GbJsonScan scan = scanner_scan(reader->scanner, text);
    if (scan.status == GB_SCAN_NOT_UTF8) {
        GbBuffer mended = {.arena = reader->arena};
        utf8_append_mended(&mended, text);
        memset(buffer_reserve(&mended, GB_PARSE_PADDING), 0, GB_PARSE_PADDING);

        warn(reader, GB_WARNING_BAD_CHARACTER);
        text = buffer_bytes(&mended);
        scan = scanner_scan(reader->scanner, text);
    }

    if (scan.status != GB_SCAN_OK && memchr(text.data, '\0', text.length)) {
        error_set(error, GB_ERROR_INVALID, GB_NUL_BYTES_MESSAGE);
        return NULL;
    }
    if (scan.status != GB_SCAN_OK) {
        refuse_scan(reader, scan, error);
        return NULL;
    }

    bool has_escapes = memchr(text.data, '\\', text.length);
    return read_nodes(reader, scan.nodes, has_escapes, error) ? scan.nodes : NULL;
}

/* jsonb's order of keys, and among equal keys the order written. */
static int compare_members(const void *first, const void *second)
{
    const GbNode *a = *(GbNode *const *)first;
    const GbNode *b = *(GbNode *const *)second;
    if (a->key_length != b->key_length)
        return GB_COMPARE(a->key_length, b->key_length);

    int order = bytes_compare(node_key(a), node_key(b));
    return order ? order : GB_COMPARE(a, b);
}

/* The members of an object in jsonb's order, ending with NULL. Overridden ones are made absent. */
static GbNode **sort_members(GbArena *scratch, GbNode *object)
{
    size_t count = 0;
    for (const GbNode *node = object + 1; node < object + object->span; node += node->span)
        count++;

    GbNode **members = ARENA_ARRAY(scratch, GbNode *, count + 1);
    for (size_t i = 0; i < count; i++)
        members[i] = i ? members[i - 1] + members[i - 1]->span : object + 1;
    qsort((void *)members, count, sizeof(GbNode *), compare_members);

    for (size_t i = 1; i < count; i++) {
        if (bytes_equal(node_key(members[i - 1]), node_key(members[i])))
            members[i - 1]->value.type = GB_VALUE_ABSENT;
    }
    return members;
}

void tree_drop_overridden(GbArena *scratch, GbNode *root)
{
    for (GbNode *node = root; node < root + root->span; node++) {
        if (node->value.type == GB_VALUE_OBJECT)
            sort_members(scratch, node);
    }
}

static void append_object(GbBuffer *out, GbNode *object)
{
    buffer_put_u8(out, '{');
    size_t start = out->length;

    for (GbNode **member = sort_members(out->arena, object); *member; member++) {
        if ((*member)->value.type == GB_VALUE_ABSENT)
            continue;
        if (out->length > start)
            buffer_append(out, ", ", 2);
        json_append_string(out, node_key(*member));
        buffer_append(out, ": ", 2);
        tree_append_json(out, *member);
    }
    buffer_put_u8(out, '}');
}

static void append_array(GbBuffer *out, GbNode *array)
{
    buffer_put_u8(out, '[');
    for (GbNode *element = array + 1; element < array + array->span; element += element->span) {
        if (element > array + 1)
            buffer_append(out, ", ", 2);
        tree_append_json(out, element);
    }
    buffer_put_u8(out, ']');
}

void tree_append_json(GbBuffer *out, GbNode *node)
{
    if (node->value.type == GB_VALUE_OBJECT)
        append_object(out, node);
    else if (node->value.type == GB_VALUE_ARRAY)
        append_array(out, node);
    else
        value_append_json(out, node->value);
}
