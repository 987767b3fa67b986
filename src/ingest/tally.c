#include "ingest/tally.h"

#include "event/number.h"

#define NO_FIELD UINT32_MAX

/* A path of the events being counted, or of an object around one. */
typedef struct {
    uint32_t parent;    /* NO_FIELD at the top level */
    size_t counted_for; /* as an object: one more than the last event that had it */
} Nesting;

typedef struct {
    GbKindTally *tally;
    GbArena *scratch;
    GB_ARRAY(Nesting) nestings; /* by field */
} Counter;

static bool double_would_round(int64_t integer)
{
    double real = (double)integer;
    return real >= 0x1p63 || (int64_t)real != integer;
}

static GbValueKind number_kind(GbArena *scratch, GbValue value)
{
    GbDatum whole = value_read(scratch, value, GB_READ_BIGINT);
    if (!whole.is_null)
        return double_would_round(whole.integer) ? GB_KIND_WIDE_INTEGER : GB_KIND_WHOLE_DECIMAL;
    if (value.type == GB_VALUE_DECIMAL)
        return GB_KIND_FRACTION;
    if (value_read(scratch, value, GB_READ_DOUBLE).is_null)
        return GB_KIND_EXTREME_NUMBER;
    return memchr(value.text, '.', value.length) ? GB_KIND_FRACTION : GB_KIND_LARGE_INTEGER;
}

static GbValueKind string_kind(GbArena *scratch, GbValue value)
{
    GbNumber number;
    bool starts_as_number = value.length > 0 && (value.text[0] == '-' ||
                                                 (value.text[0] >= '0' && value.text[0] <= '9'));
    if (!starts_as_number || !number_parse(value_text(value), &number))
        return GB_KIND_STRING;

    GbDatum whole = value_read(scratch, value, GB_READ_BIGINT);
    if (!whole.is_null)
        return double_would_round(whole.integer) ? GB_KIND_WIDE_INTEGER_STRING
                                                 : GB_KIND_INTEGER_STRING;
    return value_read(scratch, value, GB_READ_DOUBLE).is_null ? GB_KIND_STRING
                                                              : GB_KIND_NUMBER_STRING;
}

GbValueKind value_kind(GbArena *scratch, GbValue value)
{
    switch (value.type) {
    case GB_VALUE_BOOLEAN:
        return GB_KIND_BOOLEAN;
    case GB_VALUE_INTEGER:
        return double_would_round(value.integer) ? GB_KIND_WIDE_INTEGER : GB_KIND_INTEGER;
    case GB_VALUE_DECIMAL:
    case GB_VALUE_NUMBER:
        return number_kind(scratch, value);
    case GB_VALUE_STRING:
        return string_kind(scratch, value);
    case GB_VALUE_ARRAY:
        return GB_KIND_ARRAY;
    case GB_VALUE_OBJECT:
        return GB_KIND_OBJECT;
    default:
        return GB_KIND_NULL;
    }
}

/* Whether a column of this type shows values of this kind. */
static bool kind_fits(GbValueKind kind, GbReading type)
{
    if (kind == GB_KIND_NULL || type == GB_READ_JSONB)
        return true;

    switch (kind) {
    case GB_KIND_BOOLEAN:
        return type == GB_READ_BOOLEAN || type == GB_READ_TEXT;
    case GB_KIND_FRACTION:
    case GB_KIND_LARGE_INTEGER:
    case GB_KIND_NUMBER_STRING:
        return type == GB_READ_DOUBLE || type == GB_READ_TEXT;
    case GB_KIND_EXTREME_NUMBER:
    case GB_KIND_STRING:
        return type == GB_READ_TEXT;
    case GB_KIND_ARRAY:
    case GB_KIND_OBJECT:
        return false;
    default:
        return type != GB_READ_BOOLEAN;
    }
}

uint32_t tally_add_field(GbKindTally *tally, GbBytes path)
{
    uint32_t number = intern_add(&tally->paths, path);
    if (number == tally->fields.count)
        ARRAY_PUSH(tally->paths.arena, &tally->fields, (GbFieldTally){0});
    return number;
}

/* Adds the objects around the path, outermost first, and then the path itself. */
static uint32_t add_nested_field(Counter *counter, GbBytes path)
{
    uint32_t parent = NO_FIELD;
    size_t end = 0;
    do {
        end++;
        while (end < path.length && path.data[end] != '/')
            end++;

        uint32_t field = tally_add_field(counter->tally, (GbBytes){path.data, end});
        while (counter->nestings.count <= field)
            ARRAY_PUSH(counter->scratch, &counter->nestings, (Nesting){0});
        counter->nestings.items[field].parent = parent;
        parent = field;
    } while (end < path.length);
    return parent;
}

static void count_value(GbFieldTally *field, GbValueKind kind)
{
    field->counts[kind]++;
    if (field->first_kind == GB_KIND_NULL)
        field->first_kind = kind;
}

static void count_leaf(Counter *counter, size_t event, uint32_t field, GbValue value)
{
    GbFieldTally *fields = counter->tally->fields.items;
    Nesting *nestings = counter->nestings.items;
    count_value(&fields[field], value_kind(counter->scratch, value));

    for (uint32_t object = nestings[field].parent;
         object != NO_FIELD && nestings[object].counted_for != event + 1;
         object = nestings[object].parent) {
        nestings[object].counted_for = event + 1;
        count_value(&fields[object], GB_KIND_OBJECT);
    }
}

void tally_add_events(GbKindTally *tally, const GbEvents *events)
{
    Counter counter = {.tally = tally, .scratch = arena_create()};
    ARRAY_PUSH(counter.scratch, &counter.nestings, (Nesting){.parent = NO_FIELD});

    size_t path_count = events->paths.strings.count;
    uint32_t *fields = ARENA_UNSET_ARRAY(counter.scratch, uint32_t, path_count);
    for (size_t path = 0; path < path_count; path++)
        fields[path] = NO_FIELD;

    for (size_t event = 0; event < events_count(events); event++) {
        uint32_t end = events->leaf_starts.items[event + 1];
        for (uint32_t leaf = events->leaf_starts.items[event]; leaf < end; leaf++) {
            uint32_t path = events->leaf_paths.items[leaf];
            if (fields[path] == NO_FIELD)
                fields[path] = add_nested_field(&counter, events->paths.strings.items[path]);
            count_leaf(&counter, event, fields[path], events->leaf_values.items[leaf]);
        }
    }

    tally->event_count += events_count(events);
    arena_destroy(counter.scratch);
}

void tally_add(GbKindTally *tally, const GbKindTally *more)
{
    for (size_t i = 0; i < more->fields.count; i++) {
        uint32_t number = tally_add_field(tally, more->paths.strings.items[i]);
        GbFieldTally *field = &tally->fields.items[number];

        for (size_t kind = 0; kind < GB_VALUE_KIND_COUNT; kind++)
            field->counts[kind] += more->fields.items[i].counts[kind];
        if (field->first_kind == GB_KIND_NULL)
            field->first_kind = more->fields.items[i].first_kind;
    }
    tally->event_count += more->event_count;
}

uint32_t tally_kinds(const GbFieldTally *field)
{
    uint32_t kinds = 0;
    for (size_t kind = 0; kind < GB_VALUE_KIND_COUNT; kind++)
        kinds |= field->counts[kind] ? GB_KIND_BIT(kind) : 0;
    return kinds;
}

uint64_t tally_misfits(const GbFieldTally *field, GbReading type)
{
    uint64_t misfits = 0;
    for (GbValueKind kind = 0; kind < GB_VALUE_KIND_COUNT; kind++)
        misfits += kind_fits(kind, type) ? 0 : field->counts[kind];
    return misfits;
}
