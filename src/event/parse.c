/*
 * Events of one source repeat their keys in one order. So each field remembers which key followed
 * it last time, and most keys cost one comparison instead of a path built and hashed.
 */
#include "event/parse.h"

#include <stdlib.h>

#include "common/clock.h"
#include "event/path.h"
#include "event/split_time.h"
#include "event/time_field.h"
#include "event/timestamp.h"
#include "event/tree.h"

enum {
    /* The parser recurses, so this bounds any limit that is set. */
    MAX_NESTING = 1000,
    /* Every key inside an object repeats the object's path. Past this, that counts as growth. */
    FREE_PATH_BYTES = 256,
};

typedef struct Field {
    GbBytes key;
    struct Field *next;        /* a guess at the key after this one */
    struct Field *first_child; /* a guess at the first key inside it */
    uint64_t visit;            /* the object that last had it, which shows a repeated key */
    uint32_t number;           /* in the events' paths, once it has been a leaf */
    unsigned time_rank;
    GbTimePart time_part;
    GbBytes path;
} Field;

/* What is known of the events that are being added to. */
typedef struct {
    GbEvents *events;
    Field root;
    GbInternTable paths;
    GB_ARRAY(Field *) fields; /* by their numbers in `paths` */
    GbBuffer path;            /* room for building one */
} Target;

struct GbParser {
    GbArena *arena;
    GbArena *target_arena;
    GbArena *scratch; /* for one step of one event */
    GbParseOptions options;
    GbTimeRules time_rules;
    GbBuffer draft;
    GbTreeReader reader;
    Target target;
    uint64_t visit_count;

    /* The event under way. */
    bool has_repeated_key;
    GbWarning time_warning; /* in case no field gives the time */
    unsigned time_rank;     /* that a field must beat to give the time */
    GbTimePart time_part;   /* of the field that gave it */
    int64_t time;
    GbSplitTime split;
};

/* 0 unless it is four digits. */
static int read_year(const char *text)
{
    bool is_year = text && strlen(text) == 4 && strspn(text, "0123456789") == 4;
    return is_year ? (int)strtol(text, NULL, 10) : 0;
}

bool parse_options_check(const GbParseOptions *options, GbError *error)
{
    if (options->year && !read_year(options->year))
        return error_set(error, GB_ERROR_INVALID, "the year must be four digits, not \"%s\"",
                         options->year);
    if (!options->time_zone)
        return true;

    GbLocalZone *zone = local_zone_open(options->time_zone);
    if (!zone) {
        error_set(error, GB_ERROR_INVALID, "the time zone \"%s\" is not known", options->time_zone);
        return error_hint(error, "Use a name such as Europe/Paris, or an offset such as +05:30.");
    }
    local_zone_close(zone);
    return true;
}

bool parse_check_size(const GbParseOptions *options, size_t length, GbError *error)
{
    return length <= options->limits.event_bytes ||
           error_set(error, GB_ERROR_LIMIT, "the event is larger than the limit of %zu bytes",
                     options->limits.event_bytes);
}

GbParser *parser_create(const GbParseOptions *options)
{
    GbArena *arena = arena_create();
    GbParser *parser = ARENA_NEW(arena, GbParser);
    parser->arena = arena;
    parser->target_arena = arena_create();
    parser->scratch = arena_create();

    parser->draft.arena = arena;
    parser->time_rules = (GbTimeRules){
        .format = options->time_format,
        .order = options->date_order,
        .zone = options->time_zone ? local_zone_open(options->time_zone) : NULL,
        .year = read_year(options->year),
    };

    parser->options = *options;
    parser->options.limits.nesting = GB_MIN(options->limits.nesting, MAX_NESTING);
    parser->reader.limits = &parser->options.limits;
    parser->reader.scanner = scanner_create(arena, parser->options.limits.nesting);
    return parser;
}

void parser_destroy(GbParser *parser)
{
    if (!parser)
        return;

    local_zone_close(parser->time_rules.zone);
    scanner_destroy(parser->reader.scanner);
    arena_destroy(parser->scratch);
    arena_destroy(parser->target_arena);
    arena_destroy(parser->arena);
}

void parser_start(GbParser *parser, GbEvents *events, int64_t ingest_time)
{
    arena_reset(parser->target_arena);
    parser->reader.arena = events->arena;
    parser->time_rules.now = ingest_time;
    parser->target = (Target){
        .events = events,
        .paths = {.arena = parser->target_arena},
        .path = {.arena = parser->target_arena},
    };
}

static Field *find_field(GbParser *parser, const Field *parent, GbBytes key)
{
    Target *target = &parser->target;
    target->path.length = 0;
    buffer_append_bytes(&target->path, parent->path);
    path_append_key(&target->path, key);

    uint32_t number = intern_add(&target->paths, buffer_bytes(&target->path));
    if (number < target->fields.count)
        return target->fields.items[number];

    Field *field = ARENA_NEW(parser->target_arena, Field);
    field->key = arena_copy(parser->target_arena, key);
    field->path = target->paths.strings.items[number];
    field->number = GB_NOT_INTERNED;
    field->time_rank = time_field_rank(parser->scratch, field->path, parser->options.time_field);
    field->time_part = split_time_part(field->path, parser->options.time_field);
    arena_reset(parser->scratch);

    ARRAY_PUSH(parser->target_arena, &target->fields, field);
    return field;
}

static void try_time(GbParser *parser, const Field *field, GbValue value)
{
    int64_t time = 0;
    GbTimeVerdict verdict = timestamp_read(value, &parser->time_rules, &time);

    if (verdict == GB_TIME_READ) {
        parser->time = time;
        parser->time_rank = field->time_rank;
        parser->time_part = field->time_part;
    } else if (verdict == GB_TIME_AMBIGUOUS) {
        parser->time_warning = GB_WARNING_AMBIGUOUS_TIME;
    } else if (parser->time_warning == GB_WARNING_NO_TIME) {
        parser->time_warning = GB_WARNING_UNREADABLE_TIME;
    }
}

/* Beside a date, a number that is an epoch in 1970 is rather a time of day or a duration. */
static bool is_false_epoch(int64_t time)
{
    return time >= 0 && time < 365 * GB_DAY;
}

/* Whether the event has both parts of a time, and no field that is better than the two. */
static bool has_split_time(const GbParser *parser)
{
    if (parser->split.date.type <= GB_VALUE_NULL || parser->split.clock.type <= GB_VALUE_NULL)
        return false;
    if (parser->time_rank == GB_NOT_A_TIME_FIELD || parser->time_part == GB_PART_DATE)
        return true;
    return parser->time_part == GB_PART_CLOCK && is_false_epoch(parser->time);
}

static void join_time(GbParser *parser, GbParseOutcome *outcome)
{
    const GbTimeRules *rules = &parser->time_rules;
    int64_t time = 0;
    GbTimeVerdict verdict = split_time_read(parser->scratch, parser->split, rules, &time);
    arena_reset(parser->scratch);

    /* A field that the user named stands alone, but one that was only found gives way. */
    if (verdict == GB_TIME_UNREADABLE && !parser->options.time_field) {
        verdict = timestamp_read(parser->split.date, rules, &time);
        if (verdict == GB_TIME_READ &&
            (is_false_epoch(time) || split_time_is_day(parser->split.date, rules)))
            outcome->warnings |= 1U << GB_WARNING_DATE_ALONE;
    }

    if (verdict == GB_TIME_READ) {
        parser->time = time;
        parser->time_rank = 0;
    } else if (verdict == GB_TIME_AMBIGUOUS) {
        parser->time = rules->now;
        parser->time_rank = GB_NOT_A_TIME_FIELD;
        parser->time_warning = GB_WARNING_AMBIGUOUS_TIME;
    }
}

static GbValue container_value(GbParser *parser, GbNode *node)
{
    GbBuffer json = {.arena = parser->scratch};
    tree_append_json(&json, node);

    GbBytes text = arena_copy(parser->target.events->arena, buffer_bytes(&json));
    arena_reset(parser->scratch);
    return value_of_text(node->value.type, text);
}

static void add_leaf(GbParser *parser, Field *field, GbNode *node)
{
    GbEvents *events = parser->target.events;
    if (field->number == GB_NOT_INTERNED)
        field->number = intern_add(&events->paths, field->path);

    GbValue value = node->value;
    if (value.type == GB_VALUE_ARRAY || value.type == GB_VALUE_OBJECT)
        value = container_value(parser, node);
    events_add_leaf(events, field->number, value);

    if (field->time_rank < parser->time_rank)
        try_time(parser, field, value);
    if (field->time_part == GB_PART_DATE)
        parser->split.date = value;
    else if (field->time_part == GB_PART_CLOCK)
        parser->split.clock = value;
}

/* `depth` is that of the members' paths. */
static bool add_members(GbParser *parser, Field *parent, GbNode *object, size_t depth,
                        GbError *error)
{
    uint64_t visit = ++parser->visit_count;
    Field **guess = &parent->first_child;

    for (GbNode *node = object + 1, *end = object + object->span; node < end; node += node->span) {
        if (node->value.type == GB_VALUE_ABSENT)
            continue;
        if (parent->path.length > FREE_PATH_BYTES &&
            !tree_grow(&parser->reader, parent->path.length - FREE_PATH_BYTES, error))
            return false;

        if (!*guess || !bytes_equal((*guess)->key, node_key(node)))
            *guess = find_field(parser, parent, node_key(node));
        Field *field = *guess;
        guess = &field->next;

        parser->has_repeated_key |= field->visit == visit;
        field->visit = visit;

        if (node->value.type != GB_VALUE_OBJECT || node->span == 1 || depth == GB_MAX_PATH_DEPTH)
            add_leaf(parser, field, node);
        else if (!add_members(parser, field, node, depth + 1, error))
            return false;
    }
    return true;
}

/* Starts the event over, and adds its leaves. */
static bool add_leaves(GbParser *parser, GbNode *root, const int64_t *time, GbError *error)
{
    events_abandon_event(parser->target.events);
    parser->has_repeated_key = false;
    parser->time_warning = GB_WARNING_NO_TIME;
    parser->time_rank = time ? 0 : GB_NOT_A_TIME_FIELD;
    parser->time_part = GB_PART_NONE;
    parser->time = time ? *time : parser->time_rules.now;
    parser->split = (GbSplitTime){0};

    if (add_members(parser, &parser->target.root, root, 1, error))
        return true;
    events_abandon_event(parser->target.events);
    return false;
}

bool parser_add_in_place(GbParser *parser, GbBytes text, const int64_t *time,
                         GbParseOutcome *outcome, GbError *error)
{
    *outcome = (GbParseOutcome){0};
    if (!parse_check_size(&parser->options, text.length, error))
        return false;

    parser->reader.outcome = outcome;
    parser->reader.room = parser->options.limits.event_bytes - text.length;
    GbNode *root = tree_read(&parser->reader, text, error);
    if (!root || !add_leaves(parser, root, time, error))
        return false;

    if (parser->has_repeated_key) {
        tree_drop_overridden(parser->scratch, root);
        arena_reset(parser->scratch);
        if (!add_leaves(parser, root, time, error))
            return false;
    }

    if (has_split_time(parser))
        join_time(parser, outcome);
    if (parser->time_rank == GB_NOT_A_TIME_FIELD)
        outcome->warnings |= 1U << parser->time_warning;
    events_finish_event(parser->target.events, parser->time);
    return true;
}

bool parser_add(GbParser *parser, GbBytes text, const int64_t *time, GbParseOutcome *outcome,
                GbError *error)
{
    if (text.length <= parser->options.limits.event_bytes) {
        char *copy = arena_alloc(parser->target.events->arena, text.length + GB_PARSE_PADDING, 1);
        if (text.length > 0)
            memcpy(copy, text.data, text.length);
        memset(copy + text.length, 0, GB_PARSE_PADDING);
        text.data = copy;
    }
    return parser_add_in_place(parser, text, time, outcome, error);
}

GbBuffer *parser_draft(GbParser *parser)
{
    parser->draft.length = 0;
    return &parser->draft;
}

bool parser_add_draft(GbParser *parser, const int64_t *time, GbParseOutcome *outcome,
                      GbError *error)
{
    return parser_add(parser, buffer_bytes(&parser->draft), time, outcome, error);
}

const GbParseOptions *parser_options(const GbParser *parser)
{
    return &parser->options;
}

const char *parse_warning_text(GbWarning warning)
{
    static const char *const texts[GB_WARNING_COUNT] = {
        [GB_WARNING_NO_TIME] = "no time field was found, so event_time is the ingest time",
        [GB_WARNING_UNREADABLE_TIME] =
            "the time field could not be read, so event_time is the ingest time",
        [GB_WARNING_AMBIGUOUS_TIME] =
            ("the date's day and month are ambiguous, so event_time is the ingest time; give their "
             "order with --time-format (time_format over HTTP), such as %d/%m/%Y %H:%M:%S"),
        [GB_WARNING_DATE_ALONE] =
            "the date and time fields could not be joined, so event_time is from the date alone",
        [GB_WARNING_BAD_CHARACTER] =
            "invalid UTF-8, a lone surrogate or \\u0000 was replaced with U+FFFD",
        [GB_WARNING_NOT_FINITE] = "NaN or Infinity is not a JSON number, and was kept as a string",
        [GB_WARNING_HUGE_NUMBER] =
            "a number is beyond the range of jsonb, and was kept as a string",
        [GB_WARNING_WRAPPER] =
            ("the events were taken from an array inside an object, whose other members are not "
             "stored; --records names another key, or with '' keeps the object whole"),
    };
    return texts[warning];
}
