/*
 * One JSON value, keeping exactly what jsonb keeps: its own type, every digit, and the scale of
 * 1.50. "Canonical text" below is what PostgreSQL prints for the value as jsonb.
 */
#pragma once

#include <stdint.h>

#include "common/buffer.h"

/* Stored in batches and synopses: add only at the end. */
typedef enum {
    GB_VALUE_ABSENT,
    GB_VALUE_NULL,
    GB_VALUE_BOOLEAN, /* integer is 0 or 1 */
    GB_VALUE_INTEGER, /* integer: any number of scale 0 that fits, so 1e3 too */
    GB_VALUE_DECIMAL, /* integer / 10^scale, with a scale from 1 to GB_MAX_DECIMAL_SCALE */
    GB_VALUE_NUMBER,  /* canonical text of a number that fits neither */
    GB_VALUE_STRING,  /* valid UTF-8 without NUL, unescaped */
    GB_VALUE_ARRAY,   /* canonical text */
    GB_VALUE_OBJECT,  /* canonical text */
    GB_VALUE_TYPE_COUNT,
} GbValueType;

enum {
    GB_MAX_DECIMAL_SCALE = 18,
};

typedef struct {
    uint8_t type; /* GbValueType */
    uint8_t scale;
    uint32_t length; /* of text, which is borrowed */
    union {
        int64_t integer;
        const char *text;
    };
} GbValue;

static inline bool value_has_text(GbValue value)
{
    return value.type >= GB_VALUE_NUMBER;
}

static inline bool value_is_number(GbValue value)
{
    return value.type >= GB_VALUE_INTEGER && value.type <= GB_VALUE_NUMBER;
}

/* Whether a double holds the value's integer, and all smaller ones, exactly. */
static inline bool value_integer_fits_double(GbValue value)
{
    return value.integer >= -(INT64_C(1) << 53) && value.integer <= (INT64_C(1) << 53);
}

static inline GbBytes value_text(GbValue value)
{
    return (GbBytes){value.text, value.length};
}

static inline GbValue value_of_text(GbValueType type, GbBytes text)
{
    return (GbValue){
        .type = (uint8_t)type, .scale = 0, .length = (uint32_t)text.length, .text = text.data};
}

/* Appends the canonical text of a value that is not absent. */
void value_append_json(GbBuffer *out, GbValue value);

/* The reverse, for canonical text only; it may borrow from `json`. Absent if that is damaged. */
GbValue value_from_json(GbArena *arena, GbBytes json);
