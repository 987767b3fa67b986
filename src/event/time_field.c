#include "event/time_field.h"

#include <strings.h>

#include "event/path.h"

/* Top-level keys, best first. `time` comes after `ts` because it is sometimes a duration. */
static const char *const usual_names[] = {
    "timestamp",
    "@timestamp",
    "ts",
    "time",
    "event_time",
    "eventTime",
    "_time",
    "@t",
    "timeUnixNano",
    "time_unix_nano",
    "timeMillis",
    "time_iso8601",
    "time_local",
    "datetime",
    "asctime",
    "isodate",
    "__REALTIME_TIMESTAMP",
    "requestReceivedTimestamp",
    "date",
};

static unsigned rank_match(GbBytes text, const char *name, unsigned place)
{
    if (text.length != strlen(name) || strncasecmp(text.data, name, text.length) != 0)
        return GB_NOT_A_TIME_FIELD;
    return (2 * place) + !bytes_equal(text, bytes_of(name));
}

static unsigned rank_usual(GbBytes key)
{
    unsigned rank = GB_NOT_A_TIME_FIELD;
    for (unsigned i = 0; i < COUNT_OF(usual_names); i++) {
        unsigned match = rank_match(key, usual_names[i], i);
        rank = GB_MIN(rank, match);
    }
    return rank;
}

bool time_field_starts_at(GbBytes key, const char *name)
{
    if (!name)
        return rank_usual(key) != GB_NOT_A_TIME_FIELD;

    return key.length <= strlen(name) && strncasecmp(key.data, name, key.length) == 0 &&
           (name[key.length] == '\0' || name[key.length] == '.');
}

GbBytes time_field_name(GbArena *arena, GbBytes path)
{
    GbBuffer dotted = {.arena = arena};
    GbBytes key;
    for (bool is_first = true; path_next_key(arena, &path, &key); is_first = false) {
        buffer_append(&dotted, ".", !is_first);
        buffer_append_bytes(&dotted, key);
    }
    return (GbBytes){buffer_string(&dotted), dotted.length};
}

unsigned time_field_rank(GbArena *scratch, GbBytes path, const char *name)
{
    GbBytes rest = path;
    GbBytes key;
    path_next_key(scratch, &rest, &key);

    bool is_nested = rest.length > 0;
    if (name)
        return rank_match(time_field_name(scratch, path), name, is_nested);
    return is_nested ? GB_NOT_A_TIME_FIELD : rank_usual(key);
}
