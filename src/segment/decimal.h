/*
 * JSON numbers in a DOUBLE column. A double and a scale give back the digits that were sent.
 *
 * Mostly the scale need not be stored either: programs print as few digits as tell the double, but
 * at least some fixed count, as in 1.5 (0), 2.0 (1) or 2.50 (2). That count is the least scale.
 */
#pragma once

#include "event/value.h"

enum {
    GB_MAX_SCALE = 18,
};

/* False unless the value is a number that its double and its scale give back. */
bool decimal_to_double(GbArena *arena, GbValue value, double *real);

/* Whether decimal_implied gives back this number, of at least that scale, from its double. */
bool decimal_is_implied(GbValue value, unsigned least_scale);

/* Both are absent for a double or a scale that cannot have come from such a number. */
GbValue decimal_implied(double real, unsigned least_scale);
GbValue decimal_with_scale(double real, int64_t scale);
