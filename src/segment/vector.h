/* A field's values for some rows, before a reading is applied to them. */
#pragma once

#include "segment/block.h"

/* Shaped like GbVector. An entry is absent where its rows have no value. */
typedef struct {
    size_t entry_count;
    const uint32_t *codes;
    GbValue *entries;
} GbValueVector;

static inline GbValue values_at(const GbValueVector *values, size_t position)
{
    return values->entries[values->codes ? values->codes[position] : position];
}

GbValueVector values_constant(GbArena *arena, GbValue value, size_t row_count);

/* Reads each entry once. */
GbVector values_read(GbArena *arena, GbValueVector values, GbReading reading);

/* Reads a vector of integers, which for some readings is already the answer. */
GbVector integers_read(GbArena *arena, GbVector integers, GbReading reading);

/* Whether the reading tells a JSON null, or an object, from no value at all. */
bool reading_sees_nulls(GbReading reading);
bool reading_sees_objects(GbReading reading);
