/* PostgreSQL's casts to numbers, with its syntax, rounding and errors. */
#pragma once

#include <stdint.h>

#include "common/arena.h"
#include "common/error.h"

typedef struct {
    const char *name;
    int64_t min;
    int64_t max;
} GbIntegerType;

extern const GbIntegerType gb_bigint;
extern const GbIntegerType gb_int4;

/* Sets the error for a result that does not fit, and returns false. */
bool integer_out_of_range(const GbIntegerType *type, GbError *error);

bool cast_double_to_integer(double value, const GbIntegerType *type, int64_t *result,
                            GbError *error);
bool cast_text_to_integer(GbBytes text, const GbIntegerType *type, int64_t *result, GbError *error);
bool cast_text_to_double(GbArena *arena, GbBytes text, double *result, GbError *error);
