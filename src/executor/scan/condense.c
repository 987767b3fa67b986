#include "executor/scan/condense.h"

#include <math.h>

/* A combination is a number with one digit for each column that is no total: its entry. */
typedef struct {
    size_t count;
    const uint32_t *of_row;
    const int64_t *weights; /* for each combination */
    GbRows present;         /* those with any row */
} Combinations;

/* The ways to combine the columns' entries, or 0 if there are more than rows. */
static size_t combination_count(const GbPlan *plan, GbChunk chunk)
{
    size_t count = 1;
    for (size_t i = 0; i < plan->columns.count; i++) {
        if (plan->is_total[i])
            continue;
        count *= chunk.columns[i].entry_count;
        if (!chunk.columns[i].codes || count > chunk.row_count)
            return 0;
    }
    return count;
}

static const uint32_t *combine_rows(GbArena *arena, const GbPlan *plan, GbChunk chunk)
{
    uint32_t *combinations = ARENA_ARRAY(arena, uint32_t, chunk.row_count);
    for (size_t i = 0; i < plan->columns.count; i++) {
        if (plan->is_total[i])
            continue;

        const uint32_t *codes = chunk.columns[i].codes;
        uint32_t base = (uint32_t)chunk.columns[i].entry_count;
        for (size_t row = 0; row < chunk.row_count; row++)
            combinations[row] = (combinations[row] * base) + codes[row];
    }
    return combinations;
}

static Combinations find_combinations(GbArena *arena, const GbPlan *plan, GbChunk chunk,
                                      size_t count)
{
    const uint32_t *of_row = combine_rows(arena, plan, chunk);
    int64_t *weights = ARENA_ARRAY(arena, int64_t, count);
    if (count == 1)
        weights[0] = (int64_t)chunk.row_count;
    for (size_t row = 0; count > 1 && row < chunk.row_count; row++)
        weights[of_row[row]]++;

    uint32_t *present = ARENA_UNSET_ARRAY(arena, uint32_t, count);
    size_t present_count = 0;
    for (uint32_t combination = 0; combination < count; combination++) {
        if (weights[combination] > 0)
            present[present_count++] = combination;
    }
    return (Combinations){count, of_row, weights, {present_count, present}};
}

static const int64_t *total_integers(GbArena *arena, const GbVector *values, size_t row_count,
                                     const Combinations *combinations)
{
    int64_t *totals = ARENA_ARRAY(arena, int64_t, combinations->count);
    for (size_t row = 0; row < row_count; row++) {
        int64_t *total = &totals[combinations->of_row[row]];
        if (__builtin_add_overflow(*total, values->integers[vector_entry_of(values, row)], total))
            return NULL;
    }
    return totals;
}

static const double *total_reals(GbArena *arena, const GbVector *values, size_t row_count,
                                 const Combinations *combinations)
{
    double *totals = ARENA_ARRAY(arena, double, combinations->count);
    for (size_t row = 0; row < row_count; row++)
        totals[combinations->of_row[row]] += values->reals[vector_entry_of(values, row)];

    for (size_t i = 0; i < combinations->count; i++) {
        if (!isfinite(totals[i]))
            return NULL;
    }
    return totals;
}

/* Leaves it to DuckDB if a total overflows, or if NULLs would give it a weight of its own. */
static bool total_column(GbArena *arena, GbVector *column, GbType type, size_t row_count,
                         const Combinations *combinations)
{
    if (column->nulls && memchr(column->nulls, true, column->entry_count))
        return false;

    GbVector totals = {.entry_count = combinations->count, .codes = combinations->present.numbers};
    if (type == GB_TYPE_DOUBLE)
        totals.reals = total_reals(arena, column, row_count, combinations);
    else
        totals.integers = total_integers(arena, column, row_count, combinations);

    *column = totals;
    return totals.integers != NULL;
}

/* The entry of each present combination, for the column whose digit has this place value. */
static const uint32_t *digits_at(GbArena *arena, GbRows present, size_t place, size_t base)
{
    uint32_t *digits = ARENA_UNSET_ARRAY(arena, uint32_t, present.count);
    for (size_t row = 0; row < present.count; row++)
        digits[row] = (uint32_t)(present.numbers[row] / place % base);
    return digits;
}

static bool merge_rows(GbArena *arena, const GbPlan *plan, GbChunk chunk, GbChunk *merged)
{
    size_t place = combination_count(plan, chunk);
    if (place == 0)
        return false;

    Combinations combinations = find_combinations(arena, plan, chunk, place);
    GbVector *columns = ARENA_UNSET_ARRAY(arena, GbVector, plan->columns.count + 1);
    for (size_t i = 0; i < plan->columns.count; i++) {
        GbVector *column = &columns[i];
        *column = chunk.columns[i];
        if (!plan->is_total[i]) {
            place /= column->entry_count;
            column->codes = digits_at(arena, combinations.present, place, column->entry_count);
        } else if (!total_column(arena, column, plan->columns.items[i]->type, chunk.row_count,
                                 &combinations)) {
            return false;
        }
    }

    columns[plan->columns.count] = (GbVector){
        .entry_count = combinations.count,
        .codes = combinations.present.numbers,
        .integers = combinations.weights,
    };
    *merged = (GbChunk){combinations.present.count, columns};
    return true;
}

GbChunk chunk_with_weights(GbArena *arena, GbChunk chunk, size_t column_count, GbVector weights)
{
    GbVector *columns = ARENA_UNSET_ARRAY(arena, GbVector, column_count + 1);
    for (size_t i = 0; i < column_count; i++)
        columns[i] = chunk.columns[i];
    columns[column_count] = weights;
    return (GbChunk){chunk.row_count, columns};
}

GbChunk condense(GbArena *arena, const GbPlan *plan, GbChunk chunk)
{
    GbChunk merged;
    if (merge_rows(arena, plan, chunk, &merged))
        return merged;

    static const int64_t one = 1;
    const uint32_t *codes = ARENA_ARRAY(arena, uint32_t, chunk.row_count);
    GbVector ones = {.entry_count = 1, .codes = codes, .integers = &one};
    return chunk_with_weights(arena, chunk, plan->columns.count, ones);
}
