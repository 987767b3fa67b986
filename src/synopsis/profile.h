/* What one field of a segment is like, measured while sealing so that the policy can choose. */
#pragma once

#include "synopsis/bounds.h"
#include "synopsis/kinds/sketch.h"
#include "synopsis/tally.h"

typedef struct {
    uint64_t occurrences;
    GbBounds bounds; /* types, nulls and range */
    double distinct; /* exact if there is a tally */

    /* From a sample. All but the first are about its strings. */
    double rising;     /* the share of values that are numbers above the one before */
    double width;      /* bytes a value */
    double entropy;    /* bits a byte */
    double repetition; /* the share of substrings that other values have too */
    double spaced;     /* the share of values with a space in them */
    double dated;      /* the share that start with a date */

    /* Either the field is fit for a dictionary... */
    GbTally tally;

    /* ...or the tally is empty and these are filled. */
    GbBounds *block_bounds;
    uint64_t *keys; /* one for each leaf */
    GbSketch sketch;
} GbProfile;

typedef struct {
    size_t values;
    size_t bytes;
} GbDictionaryLimits;

GbProfile *profile_field(GbArena *arena, const GbPivot *pivot, const GbPivotField *field,
                         GbDictionaryLimits limits);

/* The measurements, for people. */
const char *profile_as_json(GbArena *arena, const GbProfile *profile);

/* Place `number` of a sample from `count` things: rising, evenly spread, but with no period. */
size_t profile_sample_index(size_t count, size_t sample_size, size_t number);
