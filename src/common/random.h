/* Randomness: seeded and repeatable for generators and tests, or from the system for secrets. */
#pragma once

#include "common/hash.h"

/* SplitMix64: `GbRandom random = {seed};`. */
typedef struct {
    uint64_t state;
} GbRandom;

static inline uint64_t random_next(GbRandom *random)
{
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    return hash64_mix(random->state);
}

/* From 0 up to, but without, `limit`. */
static inline uint64_t random_below(GbRandom *random, uint64_t limit)
{
    return (uint64_t)(((unsigned __int128)random_next(random) * limit) >> 64);
}

/* From 0 up to, but without, 1. */
static inline double random_fraction(GbRandom *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

/* `size` unguessable bytes, in hexadecimal. */
char *random_secret(GbArena *arena, size_t size);
