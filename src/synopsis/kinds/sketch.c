/* The distinct sketch. Its section is the registers, a byte each. */
#include "synopsis/kinds/sketch.h"

#include <math.h>

#include "synopsis/kind.h"

bool sketch_merge(GbSketch *sketch, GbBytes stored)
{
    if (stored.length != GB_SKETCH_REGISTERS)
        return false;

    for (size_t i = 0; i < GB_SKETCH_REGISTERS; i++)
        sketch->registers[i] = GB_MAX(sketch->registers[i], (uint8_t)stored.data[i]);
    return true;
}

double sketch_estimate(const GbSketch *sketch)
{
    const double registers = GB_SKETCH_REGISTERS;
    double sum = 0;
    double empty = 0;
    for (size_t i = 0; i < GB_SKETCH_REGISTERS; i++) {
        sum += 1 / (double)(UINT64_C(1) << (sketch->registers[i] % 64));
        empty += sketch->registers[i] == 0;
    }

    /* Flajolet's estimate, with linear counting where it is biased. */
    double estimate = 0.7213 / (1 + (1.079 / registers)) * registers * registers / sum;
    if (estimate <= 2.5 * registers && empty > 0)
        return registers * log(registers / empty);
    return estimate;
}

static bool build(const GbFieldBuild *field, GbBuffer *section)
{
    buffer_append(section, field->profile->sketch.registers, GB_SKETCH_REGISTERS);
    return true;
}

/* Takes every value to be as common as any other. */
static bool estimate(GbArena *arena, const GbSummary *summary, const GbExpr *atom, double *share)
{
    (void)arena;

    GbSearch search;
    GbSketch sketch = {0};
    if (!atom_as_search(atom, &search) || !sketch_merge(&sketch, summary->sections[GB_KIND_SKETCH]))
        return false;

    double hits = fmin((double)search.count / fmax(sketch_estimate(&sketch), 1), 1);
    *share = search.hit == GB_TRUE ? hits : 1 - hits;
    return true;
}

const GbSynopsisKind sketch_kind = {
    .name = "distinct sketch",
    .tag = 's',
    .build = build,
    .estimate = estimate,
};
