/* Skewed choices: Zipf's law with exponent 1. */
#pragma once

#include "common/random.h"

/*
 * A rank from 0 up to, but without, `count`, drawn in proportion to 1 / (rank + 1). It picks an
 * octave evenly, then a number within it, and keeps that with the chance octave / number.
 */
static inline uint32_t zipf_draw(GbRandom *random, uint32_t count)
{
    uint64_t octave_count = 32 - (uint64_t)__builtin_clz(count);
    for (;;) {
        uint64_t octave = UINT64_C(1) << random_below(random, octave_count);
        uint64_t number = octave + random_below(random, octave);
        if (random_below(random, number) < octave && number <= count)
            return (uint32_t)number - 1;
    }
}
