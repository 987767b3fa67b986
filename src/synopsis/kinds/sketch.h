/* A HyperLogLog sketch of distinct keys, good to about a tenth. Zeroed, it is empty. */
#pragma once

#include <stdint.h>

#include "common/bytes.h"

enum {
    GB_SKETCH_REGISTERS = 128,
};

typedef struct {
    uint8_t registers[GB_SKETCH_REGISTERS];
} GbSketch;

static inline void sketch_add(GbSketch *sketch, uint64_t key)
{
    uint8_t rank = (uint8_t)(__builtin_clzll(key | GB_SKETCH_REGISTERS) + 1);
    if (rank > sketch->registers[key % GB_SKETCH_REGISTERS])
        sketch->registers[key % GB_SKETCH_REGISTERS] = rank;
}

/* Adds the keys of a stored sketch; false if those bytes are none. */
bool sketch_merge(GbSketch *sketch, GbBytes stored);

double sketch_estimate(const GbSketch *sketch);
