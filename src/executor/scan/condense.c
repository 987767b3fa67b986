#include "executor/scan/condense.h"

/* The ways to combine the columns' entries, or 0 if there are more than rows. */
static size_t combination_count(GbChunk chunk, size_t column_count)
{
    size_t count = 1;
    for (size_t i = 0; i < column_count; i++) {
        count *= chunk.columns[i].entry_count;
        if (!chunk.columns[i].codes || count > chunk.row_count)
            return 0;
    }
    return count;
}

/* Counts the rows of each combination, which is a number with a digit for each column's entry. */
static int64_t *count_combinations(GbArena *arena, GbChunk chunk, size_t column_count, size_t count)
{
    int64_t *counts = ARENA_ARRAY(arena, int64_t, count);
    if (count == 1) {
        counts[0] = (int64_t)chunk.row_count;
        return counts;
    }

    uint32_t *combinations = ARENA_ARRAY(arena, uint32_t, chunk.row_count);
    for (size_t i = 0; i < column_count; i++) {
        const uint32_t *codes = chunk.columns[i].codes;
        uint32_t base = (uint32_t)chunk.columns[i].entry_count;
        for (size_t row = 0; row < chunk.row_count; row++)
            combinations[row] = (combinations[row] * base) + codes[row];
    }

    for (size_t row = 0; row < chunk.row_count; row++)
        counts[combinations[row]]++;
    return counts;
}

GbChunk chunk_with_weights(GbArena *arena, GbChunk chunk, size_t column_count, GbVector weights)
{
    GbVector *columns = ARENA_UNSET_ARRAY(arena, GbVector, column_count + 1);
    for (size_t i = 0; i < column_count; i++)
        columns[i] = chunk.columns[i];
    columns[column_count] = weights;
    return (GbChunk){chunk.row_count, columns};
}

GbChunk condense(GbArena *arena, GbChunk chunk, size_t column_count)
{
    static const int64_t one = 1;
    size_t count = combination_count(chunk, column_count);
    if (count == 0) {
        const uint32_t *codes = ARENA_ARRAY(arena, uint32_t, chunk.row_count);
        GbVector ones = {.entry_count = 1, .codes = codes, .integers = &one};
        return chunk_with_weights(arena, chunk, column_count, ones);
    }

    const int64_t *counts = count_combinations(arena, chunk, column_count, count);
    uint32_t *present = ARENA_UNSET_ARRAY(arena, uint32_t, count);
    size_t row_count = 0;
    for (uint32_t combination = 0; combination < count; combination++) {
        if (counts[combination] > 0)
            present[row_count++] = combination;
    }

    GbVector *columns = ARENA_UNSET_ARRAY(arena, GbVector, column_count + 1);
    size_t place = count;
    for (size_t i = 0; i < column_count; i++) {
        columns[i] = chunk.columns[i];
        place /= columns[i].entry_count;

        uint32_t *codes = ARENA_UNSET_ARRAY(arena, uint32_t, row_count);
        for (size_t row = 0; row < row_count; row++)
            codes[row] = (uint32_t)(present[row] / place % columns[i].entry_count);
        columns[i].codes = codes;
    }
    columns[column_count] = (GbVector){.entry_count = count, .codes = present, .integers = counts};
    return (GbChunk){row_count, columns};
}
