/* Where a SQL value lies among the values of another type, so that the two can be compared. */
#pragma once

#include "postgres/bridge.h"

#include <nodes/primnodes.h>

#include "event/reading.h"

typedef enum {
    GB_BOUND_AT,        /* it equals `datum`, which may be NULL */
    GB_BOUND_JUST_OVER, /* it is greater than the integer `datum`, and less than any greater one */
    GB_BOUND_BELOW_ALL,
} GbBoundKind;

typedef struct {
    GbBoundKind kind;
    GbDatum datum;
} GbBound;

/* Whether bound_of takes values of this type. */
bool bound_takes(Oid sql_type);

/*
 * Among the values of `type`, which the value's own type must be comparable with. Against a time, a
 * numeric is seconds since 1970; a date or timestamp is read in the session's zone.
 */
GbBound bound_of(GbArena *arena, const Const *value, GbType type);

/* Among the integers, for a double so small that they compare as they would if cast to double. */
bool bound_of_small_double(double value, GbBound *bound);
