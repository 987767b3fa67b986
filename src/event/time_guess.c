#include "event/time_guess.h"

#include <ctype.h>

#include "common/clock.h"
#include "common/suggest.h"
#include "event/time_field.h"
#include "event/written_time.h"

/* The years 2001 and 2100. A number outside them is more likely a count or a duration. */
#define MIN_EPOCH (978307200 * GB_SECOND)
#define MAX_EPOCH (4102444800 * GB_SECOND)

enum {
    SAMPLE_EVENTS = 16,
};

/* Worst first. */
typedef enum {
    NO_TIME,
    A_DAY,
    AN_EPOCH,
    A_MOMENT,
} Likeness;

/* Empty if it could not be pasted into a command between single quotes. */
static const char *name_of(GbArena *arena, const GbEvents *events, uint32_t path)
{
    const char *name = time_field_name(arena, events->paths.strings.items[path]).data;
    for (const char *next = name; *next; next++) {
        if (iscntrl((unsigned char)*next) || *next == '\'')
            return "";
    }
    return name;
}

static const char *find_nearest(GbArena *scratch, const GbEvents *events, const char *typed)
{
    GbSuggestion suggestion = {.typed = typed};
    for (uint32_t path = 0; path < events->paths.strings.count; path++)
        suggestion_offer(&suggestion, name_of(scratch, events, path));
    return suggestion.best;
}

/* An id can be as large as an epoch, so only its name tells them apart. */
static bool is_named_like_time(const char *name)
{
    static const char *const words[] = {"time",    "date", "epoch", "stamp",
                                        "created", "_at",  ".at",   "_ts"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasestr(name, words[i]))
            return true;
    }
    return strstr(name, "At");
}

static Likeness judge(const char *name, GbValue value, const char *format)
{
    char room[GB_NUMBER_TEXT_SIZE];
    GbNumber number;
    if (number_of_value(value, room, &number)) {
        int64_t time = 0;
        bool is_epoch = timestamp_read(value, &(GbTimeRules){0}, &time) == GB_TIME_READ &&
                        time >= MIN_EPOCH && time < MAX_EPOCH;
        return is_epoch && is_named_like_time(name) ? AN_EPOCH : NO_TIME;
    }

    GbWrittenTime written;
    if (value.type != GB_VALUE_STRING || value.length == 0 ||
        written_time_read(value_text(value), format, &written) != value.length)
        return NO_TIME;
    return written.has_clock ? A_MOMENT : A_DAY;
}

static const char *find_likeliest(GbArena *scratch, const GbEvents *events, const char *format)
{
    const char *best = NULL;
    Likeness best_likeness = NO_TIME;
    size_t end = events->leaf_starts.items[GB_MIN(events_count(events), SAMPLE_EVENTS)];
    for (size_t leaf = 0; leaf < end; leaf++) {
        const char *name = name_of(scratch, events, events->leaf_paths.items[leaf]);
        Likeness likeness = judge(name, events->leaf_values.items[leaf], format);
        if (name[0] && likeness > best_likeness) {
            best = name;
            best_likeness = likeness;
        }
    }
    return best;
}

const char *time_guess_field(GbArena *arena, const GbEvents *events, const GbParseOptions *options)
{
    GbArena *scratch = arena_create();
    const char *name =
        options->time_field ? find_nearest(scratch, events, options->time_field) : NULL;
    if (!name)
        name = find_likeliest(scratch, events, options->time_format);

    name = name ? arena_strdup(arena, name) : NULL;
    arena_destroy(scratch);
    return name;
}
