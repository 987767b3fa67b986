#include "atoms.h"

#include <math.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "event/path.h"

#define PICK(random, choices) ((choices)[random_below(random, COUNT_OF(choices))])

typedef struct {
    GbArena *arena;
    GbRandom *random;
    const Sealed *sealed;
    GbField field;
} Draw;

const GbExpr *field_at(GbArena *arena, const char *path, GbReading reading)
{
    return expr_field(arena, (GbField){bytes_of(path), reading});
}

const GbExpr *combine(GbArena *arena, GbOp op, const GbExpr *left, const GbExpr *right)
{
    return expr_binary(arena, op, GB_TYPE_BOOLEAN, left, right);
}

const GbExpr *compare_text(GbArena *arena, const char *path, GbOp op, const char *text)
{
    return combine(arena, op, field_at(arena, path, GB_READ_PATH_TEXT),
                   expr_constant(arena, GB_TYPE_TEXT, (GbDatum){.text = bytes_of(text)}));
}

const GbExpr *compare_integer(GbArena *arena, const char *path, GbOp op, int64_t integer)
{
    return combine(arena, op, field_at(arena, path, GB_READ_BIGINT),
                   expr_constant(arena, GB_TYPE_INTEGER, (GbDatum){.integer = integer}));
}

static void add_character(GbArena *arena, GbPattern *pattern, UChar32 character, bool any_case)
{
    /* The dotted I, the kelvin sign and the capital sharp s lower to letters that do not upper to
     * them. */
    UChar32 lower = u_tolower(character);
    UChar32 candidates[] = {character, lower, u_toupper(character), 0x130, 0x212a, 0x1e9e};
    GbCodeRange ranges[COUNT_OF(candidates)];
    size_t count = 0;
    for (size_t i = 0; i < (any_case ? COUNT_OF(candidates) : 1); i++) {
        if (u_tolower(candidates[i]) == lower)
            ranges[count++] = (GbCodeRange){(uint32_t)candidates[i], (uint32_t)candidates[i]};
    }
    pattern_add_one_of(arena, pattern, ranges, count);
}

static UChar32 next_character(GbBytes text, size_t *at)
{
    UChar32 character = 0;
    /* NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro */
    U8_NEXT_OR_FFFD((const uint8_t *)text.data, *at, text.length, character);
    return character;
}

const GbExpr *like(GbArena *arena, const char *path, const char *pattern, bool any_case)
{
    GbPattern items = {0};
    GbBytes text = bytes_of(pattern);
    for (size_t at = 0; at < text.length;) {
        UChar32 character = next_character(text, &at);
        if (character == '%')
            pattern_add_any_run(arena, &items);
        else if (character == '_')
            pattern_add_any_character(arena, &items);
        else
            add_character(arena, &items, character, any_case);
    }
    return expr_match(arena, field_at(arena, path, GB_READ_TEXT), items);
}

/* The path of a leaf, in proportion to how common it is, or of an object around it. */
static GbBytes random_path(GbRandom *random, const GbPivot *pivot)
{
    const GbEvents *events = pivot->rows[0].events;
    if (events->leaf_paths.count == 0 || random_below(random, 30) == 0)
        return bytes_of(random_below(random, 2) ? "/nowhere" : "/mixed/nowhere");

    uint32_t leaf = events->leaf_paths.items[random_below(random, events->leaf_paths.count)];
    GbBytes path = events->paths.strings.items[leaf];
    while (path_depth(path) > 1 && random_below(random, 4) == 0)
        path.length = (size_t)((const char *)memrchr(path.data, '/', path.length) - path.data);
    return path;
}

GbField random_field(GbRandom *random, const Sealed *sealed)
{
    static const GbReading readings[] = {
        GB_READ_BIGINT,    GB_READ_DOUBLE,    GB_READ_BOOLEAN,   GB_READ_TEXT,
        GB_READ_TEXT,      GB_READ_JSONB,     GB_READ_EXISTS,    GB_READ_SCALAR,
        GB_READ_PATH_JSON, GB_READ_PATH_TEXT, GB_READ_PATH_TEXT,
    };

    switch (random_below(random, 40)) {
    case 0:
        return (GbField){bytes_of(GB_PATH_EVENT_TIME), GB_READ_TIME};
    case 1:
        return (GbField){bytes_of(GB_PATH_INGEST_TIME), GB_READ_TIME};
    case 2:
        return (GbField){bytes_of(GB_PATH_EVENT_ID), GB_READ_BIGINT};
    default:
        return (GbField){random_path(random, sealed->pivot), PICK(random, readings)};
    }
}

static GbDatum awkward_constant(const Draw *draw)
{
    static const int64_t integers[] = {
        0, 1, 200, INT64_MIN, INT64_MAX, (INT64_C(1) << 53) + 1, INT64_C(1) << 53,
    };
    static const double reals[] = {-0.0, 0, 1.5, 200, NAN, INFINITY, -INFINITY, 0x1p53, 0x1p63};
    static const char *const texts[] = {"",   "200",   "1.5", "true", "null",
                                        "{}", "\"a\"", "zzz", "-"};

    switch (reading_type(draw->field.reading)) {
    case GB_TYPE_DOUBLE:
        return (GbDatum){.real = PICK(draw->random, reals)};
    case GB_TYPE_TEXT:
        return (GbDatum){.text = bytes_of(PICK(draw->random, texts))};
    case GB_TYPE_BOOLEAN:
        return (GbDatum){.integer = (int64_t)random_below(draw->random, 2)};
    default:
        return (GbDatum){.integer = PICK(draw->random, integers)};
    }
}

/* Mostly a value that some row has. */
static GbDatum random_constant(const Draw *draw)
{
    for (int tries = random_below(draw->random, 5) ? 20 : 0; tries > 0; tries--) {
        size_t row = random_below(draw->random, draw->sealed->pivot->row_count);
        GbDatum value = sealed_read(draw->arena, draw->sealed, row, draw->field);
        if (!value.is_null)
            return value;
    }
    return random_below(draw->random, 10) ? awkward_constant(draw) : (GbDatum){.is_null = true};
}

/* A stretch of some row's text, with gaps, wildcards and classes in it. */
static GbPattern random_pattern(const Draw *draw)
{
    GbDatum value = random_constant(draw);
    GbBytes text = value.is_null ? bytes_of("") : value.text;
    size_t start = random_below(draw->random, 3) ? random_below(draw->random, text.length + 1) : 0;
    size_t end = start + random_below(draw->random, 60);
    bool any_case = random_below(draw->random, 2);

    GbPattern pattern = {0};
    for (size_t at = 0; at < text.length;) {
        bool is_outside = at < start || at >= end;
        UChar32 character = next_character(text, &at);
        uint64_t choice = random_below(draw->random, 40);
        GbCodeRange class = {(uint32_t)character, (uint32_t)character + 1};

        if (is_outside || choice == 0)
            pattern_add_any_run(draw->arena, &pattern);
        else if (choice == 1)
            pattern_add_any_character(draw->arena, &pattern);
        else if (choice == 2)
            pattern_add_one_of(draw->arena, &pattern, &class, 1);
        else
            add_character(draw->arena, &pattern, character, any_case);
    }
    return pattern;
}

static const GbExpr *random_comparison(const Draw *draw, GbOp op, const GbExpr *field)
{
    return combine(draw->arena, op, field,
                   expr_constant(draw->arena, field->type, random_constant(draw)));
}

static const GbExpr *random_atom(const Draw *draw)
{
    static const GbOp comparisons[] = {
        GB_OP_EQUAL, GB_OP_EQUAL,      GB_OP_EQUAL,   GB_OP_NOT_EQUAL,
        GB_OP_LESS,  GB_OP_LESS_EQUAL, GB_OP_GREATER, GB_OP_GREATER_EQUAL,
    };
    const GbExpr *field = expr_field(draw->arena, draw->field);
    uint64_t choice = random_below(draw->random, 10);

    if (choice == 0 || field->type == GB_TYPE_JSON)
        return expr_unary(draw->arena, GB_OP_IS_NULL, GB_TYPE_BOOLEAN, field);
    if (choice < 5 && field->type == GB_TYPE_BOOLEAN)
        return field;
    if (choice < 5 && field->type == GB_TYPE_TEXT)
        return expr_match(draw->arena, field, random_pattern(draw));
    if (choice == 5) {
        GbDatum values[] = {random_constant(draw), random_constant(draw), random_constant(draw)};
        return expr_in(draw->arena, field, values, random_below(draw->random, 4));
    }
    if (choice == 6) {
        const GbExpr *from = random_comparison(draw, GB_OP_GREATER_EQUAL, field);
        return combine(draw->arena, GB_OP_AND, from,
                       random_comparison(draw, GB_OP_LESS_EQUAL, field));
    }
    return random_comparison(draw, PICK(draw->random, comparisons), field);
}

const GbExpr *random_filter(GbArena *arena, GbRandom *random, const Sealed *sealed, int depth)
{
    uint64_t choice = depth > 0 ? random_below(random, 10) : 9;
    if (choice >= 5)
        return random_atom(&(Draw){arena, random, sealed, random_field(random, sealed)});

    const GbExpr *operand = random_filter(arena, random, sealed, depth - 1);
    if (choice >= 2)
        return expr_unary(arena, choice == 2 ? GB_OP_IS_TRUE : GB_OP_NOT, GB_TYPE_BOOLEAN, operand);
    return combine(arena, choice ? GB_OP_AND : GB_OP_OR, operand,
                   random_filter(arena, random, sealed, depth - 1));
}
