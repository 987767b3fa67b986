/* JSON numbers as PostgreSQL's numeric takes and prints them, never through floating point. */
#pragma once

#include "event/value.h"

enum {
    /* Room for the text of any GB_VALUE_INTEGER or GB_VALUE_DECIMAL. */
    GB_NUMBER_TEXT_SIZE = 24,
};

/* A number as it was written. */
typedef struct {
    bool is_negative;
    GbBytes whole;    /* the digits before the point */
    GbBytes fraction; /* the digits after it */
    int64_t exponent;
} GbNumber;

/* False unless all of the text is one number in JSON's syntax. */
bool number_parse(GbBytes text, GbNumber *number);

/* A short cut for the usual number, of at most 18 digits and no exponent; false for other text. */
bool number_parse_short(GbBytes text, GbValue *value);

/* The number that a value is, or that a string spells. `room` may come to hold its digits. */
bool number_of_value(GbValue value, char room[GB_NUMBER_TEXT_SIZE], GbNumber *number);

/* The digits before the point once it is written out, without leading zeros. */
int64_t number_magnitude(const GbNumber *number);

/* The length of its canonical text; 0 if jsonb cannot hold it. */
size_t number_text_length(const GbNumber *number);

/* Only for a number that jsonb can hold. */
GbValue number_to_value(GbArena *arena, const GbNumber *number);

/* The number times 10^shift, rounded down; false if that does not fit. */
bool number_to_integer(const GbNumber *number, int64_t shift, int64_t *integer, bool *is_exact);

/* The canonical text of integer / 10^scale, written somewhere in `room`. */
GbBytes number_format(char room[GB_NUMBER_TEXT_SIZE], int64_t integer, unsigned scale);

/* For an exponent up to 18. */
int64_t number_power_of_ten(unsigned exponent);
