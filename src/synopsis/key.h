/*
 * The hash under which filters and sketches know a scalar.
 *
 * Values that some reading makes equal share a key: 200, 200.0 and "200" are keyed by their double,
 * and everything else by its text. So one filter serves a field whatever its column's type.
 */
#pragma once

#include "query/predicate.h"

typedef GB_ARRAY(uint64_t) GbKeyList;

/* Whether a numeric reading makes anything of the value, and the nearest double if so. */
bool value_as_number(GbArena *arena, GbValue value, double *number);

uint64_t key_of_value(GbArena *arena, GbValue value);

/* An atom seen as a search for constants: =, <>, IN, or a boolean field by itself. */
typedef struct {
    size_t count;
    const GbDatum *constants;
    GbTruths hit; /* what only a row that equals one of them can give */
} GbSearch;

bool atom_as_search(const GbExpr *atom, GbSearch *search);

/* The keys of every value that the search can hit. False if they are too many, or not scalars. */
bool search_keys(GbArena *arena, const GbSearch *search, GbReading reading, GbKeyList *keys);

/* An atom seen as a limit on a number or time: <, <=, > or >=. Only good for estimates. */
typedef struct {
    double limit;
    bool is_upper;
} GbThreshold;

bool atom_as_threshold(const GbExpr *atom, GbThreshold *threshold);
