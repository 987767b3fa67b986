/* What some rows hold at one path: counts by kind of value, and the least and greatest of each. */
#pragma once

#include "common/cursor.h"
#include "query/predicate.h"

/* JSON types, split wherever a reading treats their values differently. Stored. */
typedef enum {
    GB_CLASS_ABSENT,
    GB_CLASS_NULL,
    GB_CLASS_FALSE,
    GB_CLASS_TRUE,
    GB_CLASS_INTEGER,
    GB_CLASS_FRACTION, /* any other number that a double can approach */
    GB_CLASS_EXTREME,  /* a number that it cannot */
    GB_CLASS_STRING,
    GB_CLASS_NUMERAL, /* a string that reads as a number */
    GB_CLASS_ARRAY,
    GB_CLASS_OBJECT,
    GB_CLASS_COUNT,
} GbValueClass;

/* Zeroed, it describes no rows. It borrows the text of the values added. */
typedef struct {
    uint64_t counts[GB_CLASS_COUNT];
    int64_t min_integer;
    int64_t max_integer;
    double min_real; /* of fractions and numerals */
    double max_real;
    GbBytes min_text; /* of strings and numerals */
    GbBytes max_text;
} GbBounds;

static inline uint64_t bounds_real_count(const GbBounds *bounds)
{
    return bounds->counts[GB_CLASS_FRACTION] + bounds->counts[GB_CLASS_NUMERAL];
}

static inline uint64_t bounds_text_count(const GbBounds *bounds)
{
    return bounds->counts[GB_CLASS_STRING] + bounds->counts[GB_CLASS_NUMERAL];
}

/* Counts `rows` rows that hold the value. */
void bounds_add(GbArena *arena, GbBounds *bounds, GbValue value, uint64_t rows);
void bounds_merge(GbBounds *bounds, const GbBounds *other);

/* Long text is cut, in a way that only widens the bounds. */
void bounds_encode(GbBuffer *out, const GbBounds *bounds);
GbBounds bounds_decode(GbCursor *cursor);

/* What the atom can be for the rows of one class, or for all the rows. */
GbTruths bounds_class_truths(GbArena *arena, const GbBounds *bounds, GbValueClass class,
                             const GbExpr *atom);
GbTruths bounds_truths(GbArena *arena, const GbBounds *bounds, const GbExpr *atom);
