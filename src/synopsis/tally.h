/* The distinct values of a field that has few, with their counts and the blocks that hold them. */
#pragma once

#include "event/pivot.h"

enum {
    GB_MAX_TALLIED_LENGTH = 256,
};

/* Stands for an object that has keys, whose text no leaf holds. */
#define GB_INNER_OBJECT ((GbValue){.type = GB_VALUE_OBJECT, .text = ""})

static inline bool value_is_inner(GbValue value)
{
    return value.type == GB_VALUE_OBJECT && value.length == 0;
}

typedef struct {
    GbValue value;
    uint64_t rows;
    size_t shared;   /* leading bytes that its text has in common with the entry before */
    uint8_t *blocks; /* a bit for each */
} GbTallyEntry;

/* Sorted by type, then value. If some rows have no value, absence is the first entry. */
typedef GB_ARRAY(GbTallyEntry) GbTally;

/* Gives up, early, on a field with more distinct values than this, a long one or an inner one. */
bool tally_field(GbArena *arena, const GbPivot *pivot, const GbPivotField *field, size_t max_values,
                 GbTally *tally);
