#include "ingest/formats/json/wrapper.h"

#include <strings.h>

#include "common/cursor.h"
#include "event/time_field.h"
#include "ingest/formats/json/search.h"
#include "ingest/formats/json/stated_time.h"

static const char *const usual_keys[] = {
    "records", "events", "logs",  "logEvents", "entries", "messages",
    "results", "rows",   "items", "data",      "value",
};

typedef struct {
    GbBytes key;    /* as written between its quotes */
    GbCursor value; /* runs on past the value's end */
} Member;

/* Starts after the object's {. False at its end, or where it is broken or cut off. */
static bool next_member(GbCursor *object, Member *member)
{
    json_take_token(object, ",");
    if (!json_take_token(object, "\""))
        return false;

    size_t length = 0;
    while (length < object->left && object->next[length] != '"')
        length += object->next[length] == '\\' ? 2 : 1;
    member->key = cursor_take(object, length);
    if (!json_take_token(object, "\"") || !json_take_token(object, ":"))
        return false;

    size_t end = 0;
    member->value = *object;
    bool has_end = json_search_end(&(GbJsonSearch){0}, (GbBytes){object->next, object->left}, &end);
    cursor_take(object, has_end ? end : object->left);
    return true;
}

/* Gives the place of the array's [, or NULL. */
static const char *find_array(GbCursor object, GbBytes path, size_t *depth)
{
    Member member;
    (*depth)++;
    while (next_member(&object, &member)) {
        size_t length = member.key.length;
        if (bytes_equal(member.key, path))
            return json_take_token(&member.value, "[") ? member.value.next - 1 : NULL;

        if (path.length > length && bytes_start_with(path, member.key) &&
            path.data[length] == '.' && json_take_token(&member.value, "{")) {
            GbBytes rest = {path.data + length + 1, path.length - length - 1};
            return find_array(member.value, rest, depth);
        }
    }
    return NULL;
}

bool wrapper_find(GbBytes object, const char *key, GbWrapper *wrapper)
{
    GbCursor cursor = cursor_over(object);
    *wrapper = (GbWrapper){0};
    const char *array =
        json_take_token(&cursor, "{") ? find_array(cursor, bytes_of(key), &wrapper->depth) : NULL;

    wrapper->offset = array ? (size_t)(array - object.data) : 0;
    return array;
}

static bool is_usual_key(GbBytes key)
{
    for (size_t i = 0; i < COUNT_OF(usual_keys); i++) {
        if (strlen(usual_keys[i]) == key.length &&
            strncasecmp(usual_keys[i], key.data, key.length) == 0)
            return true;
    }
    return false;
}

static bool has_time_field(GbCursor object, const char *time_field)
{
    Member member;
    while (next_member(&object, &member)) {
        if (time_field_starts_at(member.key, time_field))
            return true;
    }
    return false;
}

/* Gives the place of the member's [ if it looks like an array of events, or else NULL. */
static const char *find_events(Member member, const GbWrapperSuspect *suspect,
                               const char *time_field)
{
    if (!json_take_token(&member.value, "["))
        return NULL;

    const char *array = member.value.next - 1;
    if (json_take_token(&member.value, "{"))
        return is_usual_key(member.key) || has_time_field(member.value, time_field) ? array : NULL;
    return suspect->follows_wrapper && json_take_token(&member.value, "]") ? array : NULL;
}

bool wrapper_guess(const GbWrapperSuspect *suspect, const char *time_field, GbWrapper *wrapper)
{
    GbCursor object = cursor_over(suspect->text);
    size_t member_count = 0;
    size_t array_count = 0;
    bool has_own_time = false;
    *wrapper = (GbWrapper){.depth = 1};

    json_take_token(&object, "{");
    for (Member member; next_member(&object, &member); member_count++) {
        const char *array = find_events(member, suspect, time_field);
        if (array && array_count++ == 0)
            wrapper->offset = (size_t)(array - suspect->text.data);
        has_own_time |= time_field_starts_at(member.key, time_field) ||
                        bytes_equal(member.key, bytes_of(GB_STATED_TIME_KEY));
    }

    wrapper->has_company = member_count > 1 || !suspect->is_whole;
    if (!suspect->is_whole)
        return array_count == 1;
    if (array_count != 1 || has_own_time)
        return false;

    GbBytes opening = {suspect->text.data, wrapper->offset};
    bool is_one_of_a_series = suspect->follows_wrapper || bytes_start_with(suspect->next, opening);
    return suspect->next.length == 0 || (is_one_of_a_series && !wrapper->has_company);
}
