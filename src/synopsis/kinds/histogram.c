/* An equal-depth histogram of a field's numbers. Its section is the edges, as doubles. */
#include <math.h>
#include <stdlib.h>

#include "synopsis/kind.h"

enum {
    BUCKET_COUNT = 16,
    SAMPLE_SIZE = 1024,
    /* With fewer numbers than this, no estimate is far enough out to spoil a plan. */
    MIN_NUMBERS = 256,
};

static int compare_doubles(const void *a, const void *b)
{
    return GB_COMPARE(*(const double *)a, *(const double *)b);
}

static bool build(const GbFieldBuild *field, GbBuffer *section)
{
    const GbPivotField *leaves = field->leaves;
    size_t sample_size = GB_MIN(leaves->count, SAMPLE_SIZE);
    double numbers[SAMPLE_SIZE];
    size_t count = 0;
    for (size_t i = 0; i < sample_size; i++) {
        GbValue value = leaves->values[profile_sample_index(leaves->count, sample_size, i)];
        count += value_as_number(field->arena, value, &numbers[count]);
    }
    if (count < MIN_NUMBERS)
        return false;

    qsort(numbers, count, sizeof(*numbers), compare_doubles);
    for (size_t edge = 0; edge <= BUCKET_COUNT; edge++)
        buffer_put_double(section, numbers[(count - 1) * edge / BUCKET_COUNT]);
    return true;
}

static double share_below(GbCursor edges, double limit)
{
    double low = cursor_double(&edges);
    if (limit <= low)
        return 0;

    for (size_t bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        double high = cursor_double(&edges);
        if (limit <= high)
            return ((double)bucket + ((limit - low) / (high - low))) / BUCKET_COUNT;
        low = high;
    }
    return 1;
}

static bool estimate(GbArena *arena, const GbSummary *summary, const GbExpr *atom, double *share)
{
    (void)arena;

    GbThreshold threshold;
    if (!atom_as_threshold(atom, &threshold))
        return false;

    /* The sample has missed the outermost values. */
    double below = share_below(summary_section(summary, GB_KIND_HISTOGRAM), threshold.limit);
    below = fmin(fmax(below, 0.5 / SAMPLE_SIZE), 1 - (0.5 / SAMPLE_SIZE));
    *share = threshold.is_upper ? below : 1 - below;
    return true;
}

const GbSynopsisKind histogram_kind = {
    .name = "histogram",
    .tag = 'h',
    .build = build,
    .estimate = estimate,
};
