#include "synopsis/bounds.h"

#include <endian.h>
#include <math.h>

#include "synopsis/key.h"

enum {
    MAX_TEXT_BOUND = 32,
};

/* Sorts after every byte of UTF-8. */
#define ABOVE_TEXT "\xff"

static void widen_integers(GbBounds *bounds, int64_t min, int64_t max)
{
    bool is_first = bounds->counts[GB_CLASS_INTEGER] == 0;
    if (is_first || min < bounds->min_integer)
        bounds->min_integer = min;
    if (is_first || max > bounds->max_integer)
        bounds->max_integer = max;
}

static void widen_reals(GbBounds *bounds, double min, double max)
{
    bool is_first = bounds_real_count(bounds) == 0;
    if (is_first || min < bounds->min_real)
        bounds->min_real = min;
    if (is_first || max > bounds->max_real)
        bounds->max_real = max;
}

/* Settles most comparisons by the first eight bytes, without a call. */
static inline bool text_is_below(GbBytes a, GbBytes b)
{
    uint64_t starts[2] = {0};
    if (a.length >= sizeof(uint64_t) && b.length >= sizeof(uint64_t)) {
        memcpy(&starts[0], a.data, sizeof(uint64_t));
        memcpy(&starts[1], b.data, sizeof(uint64_t));
    }
    if (starts[0] == starts[1])
        return bytes_compare(a, b) < 0;
    return be64toh(starts[0]) < be64toh(starts[1]);
}

static void widen_texts(GbBounds *bounds, GbBytes min, GbBytes max)
{
    bool is_first = bounds_text_count(bounds) == 0;
    if (is_first || text_is_below(min, bounds->min_text))
        bounds->min_text = min;
    if (is_first || text_is_below(bounds->max_text, max))
        bounds->max_text = max;
}

static GbValueClass widen(GbArena *arena, GbBounds *bounds, GbValue value)
{
    double number = 0;

    switch (value.type) {
    case GB_VALUE_ABSENT:
        return GB_CLASS_ABSENT;
    case GB_VALUE_NULL:
        return GB_CLASS_NULL;
    case GB_VALUE_BOOLEAN:
        return value.integer ? GB_CLASS_TRUE : GB_CLASS_FALSE;
    case GB_VALUE_INTEGER:
        widen_integers(bounds, value.integer, value.integer);
        return GB_CLASS_INTEGER;
    case GB_VALUE_DECIMAL:
    case GB_VALUE_NUMBER:
        if (!value_as_number(arena, value, &number))
            return GB_CLASS_EXTREME;
        widen_reals(bounds, number, number);
        return GB_CLASS_FRACTION;
    case GB_VALUE_STRING:
        widen_texts(bounds, value_text(value), value_text(value));
        if (!value_as_number(arena, value, &number))
            return GB_CLASS_STRING;
        widen_reals(bounds, number, number);
        return GB_CLASS_NUMERAL;
    default:
        return value.type == GB_VALUE_ARRAY ? GB_CLASS_ARRAY : GB_CLASS_OBJECT;
    }
}

void bounds_add(GbArena *arena, GbBounds *bounds, GbValue value, uint64_t rows)
{
    GbValueClass class = widen(arena, bounds, value);
    bounds->counts[class] += rows;
}

void bounds_merge(GbBounds *bounds, const GbBounds *other)
{
    if (other->counts[GB_CLASS_INTEGER] > 0)
        widen_integers(bounds, other->min_integer, other->max_integer);
    if (bounds_real_count(other) > 0)
        widen_reals(bounds, other->min_real, other->max_real);
    if (bounds_text_count(other) > 0)
        widen_texts(bounds, other->min_text, other->max_text);

    for (size_t class = 0; class < GB_CLASS_COUNT; class++)
        bounds->counts[class] += other->counts[class];
}

static void encode_texts(GbBuffer *out, GbBytes min, GbBytes max)
{
    buffer_put_sized(out, (GbBytes){min.data, GB_MIN(min.length, MAX_TEXT_BOUND)});
    if (max.length <= MAX_TEXT_BOUND) {
        buffer_put_sized(out, max);
        return;
    }

    buffer_put_varint(out, MAX_TEXT_BOUND + 1);
    buffer_append(out, max.data, MAX_TEXT_BOUND);
    buffer_append_string(out, ABOVE_TEXT);
}

void bounds_encode(GbBuffer *out, const GbBounds *bounds)
{
    uint64_t present = 0;
    for (size_t class = 0; class < GB_CLASS_COUNT; class++)
        present |= (uint64_t)(bounds->counts[class] > 0) << class;

    buffer_put_varint(out, present);
    for (size_t class = 0; class < GB_CLASS_COUNT; class++) {
        if (bounds->counts[class] > 0)
            buffer_put_varint(out, bounds->counts[class]);
    }

    if (bounds->counts[GB_CLASS_INTEGER] > 0) {
        buffer_put_signed(out, bounds->min_integer);
        buffer_put_signed(out, bounds->max_integer);
    }
    if (bounds_real_count(bounds) > 0) {
        buffer_put_double(out, bounds->min_real);
        buffer_put_double(out, bounds->max_real);
    }
    if (bounds_text_count(bounds) > 0)
        encode_texts(out, bounds->min_text, bounds->max_text);
}

GbBounds bounds_decode(GbCursor *cursor)
{
    GbBounds bounds = {0};
    uint64_t present = cursor_below(cursor, UINT64_C(1) << GB_CLASS_COUNT);
    for (size_t class = 0; class < GB_CLASS_COUNT; class++) {
        if ((present >> class) & 1)
            bounds.counts[class] = cursor_varint(cursor);
    }

    if (bounds.counts[GB_CLASS_INTEGER] > 0) {
        bounds.min_integer = cursor_signed(cursor);
        bounds.max_integer = cursor_signed(cursor);
    }
    if (bounds_real_count(&bounds) > 0) {
        bounds.min_real = cursor_double(cursor);
        bounds.max_real = cursor_double(cursor);
    }
    if (bounds_text_count(&bounds) > 0) {
        bounds.min_text = cursor_sized(cursor);
        bounds.max_text = cursor_sized(cursor);
    }
    return bounds;
}

/* A member of each class, which a reading makes NULL only if it makes all of them NULL. */
static const GbValue examples[GB_CLASS_COUNT] = {
    [GB_CLASS_ABSENT] = {.type = GB_VALUE_ABSENT},
    [GB_CLASS_NULL] = {.type = GB_VALUE_NULL},
    [GB_CLASS_FALSE] = {.type = GB_VALUE_BOOLEAN, .integer = 0},
    [GB_CLASS_TRUE] = {.type = GB_VALUE_BOOLEAN, .integer = 1},
    [GB_CLASS_INTEGER] = {.type = GB_VALUE_INTEGER},
    [GB_CLASS_FRACTION] = {.type = GB_VALUE_DECIMAL, .scale = 1},
    [GB_CLASS_EXTREME] = {.type = GB_VALUE_DECIMAL, .scale = 1},
    [GB_CLASS_STRING] = {.type = GB_VALUE_STRING, .length = 1, .text = "x"},
    [GB_CLASS_NUMERAL] = {.type = GB_VALUE_STRING, .length = 1, .text = "0"},
    [GB_CLASS_ARRAY] = {.type = GB_VALUE_ARRAY, .length = 2, .text = "[]"},
    [GB_CLASS_OBJECT] = {.type = GB_VALUE_OBJECT, .length = 2, .text = "{}"},
};

static GbTruths integer_range_truths(const GbExpr *atom, int64_t min, int64_t max)
{
    return atom_test_range(atom, (GbDatum){.integer = min}, (GbDatum){.integer = max});
}

static GbTruths integer_truths(const GbBounds *bounds, GbValueClass class, const GbExpr *atom)
{
    if (class == GB_CLASS_INTEGER)
        return integer_range_truths(atom, bounds->min_integer, bounds->max_integer);

    /* Only the whole ones are not NULL, and past 2^53 a double no longer says which they are. */
    int64_t min = fabs(bounds->min_real) < 0x1p53 ? (int64_t)floor(bounds->min_real) : INT64_MIN;
    int64_t max = fabs(bounds->max_real) < 0x1p53 ? (int64_t)ceil(bounds->max_real) : INT64_MAX;
    return integer_range_truths(atom, min, max) | atom_test(atom, (GbDatum){.is_null = true});
}

static GbTruths real_truths(const GbBounds *bounds, GbValueClass class, const GbExpr *atom)
{
    bool are_integers = class == GB_CLASS_INTEGER;
    GbDatum min = {.real = are_integers ? (double)bounds->min_integer : bounds->min_real};
    GbDatum max = {.real = are_integers ? (double)bounds->max_integer : bounds->max_real};
    return atom_test_range(atom, min, max);
}

static GbTruths text_range_truths(const GbExpr *atom, GbBytes min, GbBytes max)
{
    return atom_test_range(atom, (GbDatum){.text = min}, (GbDatum){.text = max});
}

/* Of all but strings as they are, only the first character is known. */
static GbTruths text_truths(const GbBounds *bounds, GbValueClass class, const GbExpr *atom)
{
    if (class == GB_CLASS_ARRAY)
        return text_range_truths(atom, bytes_of("["), bytes_of("[" ABOVE_TEXT));
    if (class == GB_CLASS_OBJECT)
        return text_range_truths(atom, bytes_of("{"), bytes_of("{" ABOVE_TEXT));
    if (class != GB_CLASS_STRING && class != GB_CLASS_NUMERAL)
        return text_range_truths(atom, bytes_of("-"), bytes_of("9" ABOVE_TEXT));
    if (atom_field(atom)->reading == GB_READ_SCALAR)
        return text_range_truths(atom, bytes_of("\""), bytes_of("\"" ABOVE_TEXT));
    return text_range_truths(atom, bounds->min_text, bounds->max_text);
}

GbTruths bounds_class_truths(GbArena *arena, const GbBounds *bounds, GbValueClass class,
                             const GbExpr *atom)
{
    GbReading reading = atom_field(atom)->reading;
    GbDatum example = value_read(arena, examples[class], reading);
    if (example.is_null || class <= GB_CLASS_TRUE)
        return atom_test(atom, example);

    switch (reading_type(reading)) {
    case GB_TYPE_INTEGER:
    case GB_TYPE_TIME:
        return class == GB_CLASS_EXTREME ? GB_ANY_TRUTH : integer_truths(bounds, class, atom);
    case GB_TYPE_DOUBLE:
        return class == GB_CLASS_EXTREME ? GB_ANY_TRUTH : real_truths(bounds, class, atom);
    case GB_TYPE_TEXT:
        return text_truths(bounds, class, atom);
    default:
        /* Existence, or JSON, which can only be tested for NULL. */
        return atom_test(atom, example);
    }
}

GbTruths bounds_truths(GbArena *arena, const GbBounds *bounds, const GbExpr *atom)
{
    GbTruths truths = 0;
    for (GbValueClass class = 0; class < GB_CLASS_COUNT; class++) {
        if (bounds->counts[class] > 0)
            truths |= bounds_class_truths(arena, bounds, class, atom);
    }
    return truths ? truths : GB_ANY_TRUTH;
}
