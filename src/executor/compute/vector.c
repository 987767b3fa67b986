#include "executor/compute/vector.h"

static size_t entry_size(GbType type)
{
    bool is_double_width = type == GB_TYPE_TEXT || type == GB_TYPE_JSON || type == GB_TYPE_WIDE;
    return is_double_width ? sizeof(GbBytes) : sizeof(int64_t);
}

GbVectorBuilder vector_start(GbArena *arena, GbType type, size_t entry_count)
{
    bool *nulls = memset(ARENA_UNSET_ARRAY(arena, bool, entry_count), true, entry_count);
    void *values = arena_zalloc(arena, entry_count, entry_size(type));
    return (GbVectorBuilder){
        .vector = {.entry_count = entry_count, .nulls = nulls, .integers = values},
        .type = type,
        .nulls = nulls,
        .values = values,
    };
}

void vector_set(GbVectorBuilder *builder, size_t entry, GbDatum datum)
{
    if (datum.is_null)
        return;

    /* Every member of a datum's union starts where `integer` does. */
    builder->nulls[entry] = false;
    if (entry_size(builder->type) == sizeof(int64_t))
        memcpy((int64_t *)builder->values + entry, &datum.integer, sizeof(int64_t));
    else
        memcpy((GbBytes *)builder->values + entry, &datum.text, sizeof(GbBytes));
}

static const int64_t truth_values[] = {[GB_CODE_TRUE] = 1, [GB_CODE_UNKNOWN] = 0};
static const bool truth_nulls[] = {[GB_CODE_UNKNOWN] = true};

GbVector vector_of_truths(const uint32_t *codes)
{
    return (GbVector){
        .entry_count = COUNT_OF(truth_values),
        .codes = codes,
        .nulls = truth_nulls,
        .integers = truth_values,
    };
}

static uint32_t truth_of_entry(const GbVector *vector, size_t entry)
{
    if (vector->nulls && vector->nulls[entry])
        return GB_CODE_UNKNOWN;
    return vector->integers[entry] ? GB_CODE_TRUE : GB_CODE_FALSE;
}

const uint32_t *vector_truths(GbArena *arena, const GbVector *vector, size_t row_count)
{
    if (vector->integers == truth_values)
        return vector->codes;

    uint32_t *truths = ARENA_UNSET_ARRAY(arena, uint32_t, row_count);
    for (size_t row = 0; row < row_count; row++)
        truths[row] = truth_of_entry(vector, vector_entry_of(vector, row));
    return truths;
}

GbVector vector_take(GbArena *arena, const GbVector *vector, GbRows rows)
{
    GbVector taken = *vector;
    if (rows.numbers)
        taken.codes = rows_take(arena, (GbRows){.numbers = vector->codes}, rows).numbers;
    return taken;
}

GbRows rows_take(GbArena *arena, GbRows rows, GbRows positions)
{
    if (!rows.numbers)
        return positions;
    if (!positions.numbers)
        return rows;

    uint32_t *numbers = ARENA_UNSET_ARRAY(arena, uint32_t, positions.count);
    for (size_t i = 0; i < positions.count; i++)
        numbers[i] = rows.numbers[positions.numbers[i]];
    return (GbRows){positions.count, numbers};
}

static GbRows find_positions(GbArena *arena, const uint32_t *codes, size_t count, uint32_t code,
                             bool wanted)
{
    /* Counting is vectorised, and settles the common cases of no row and every row. */
    size_t equal = 0;
    for (size_t i = 0; i < count; i++)
        equal += codes[i] == code;

    size_t total = wanted ? equal : count - equal;
    if (total == count)
        return (GbRows){count, NULL};

    uint32_t *numbers = ARENA_UNSET_ARRAY(arena, uint32_t, total);
    for (size_t i = 0, found = 0; found < total; i++) {
        numbers[found] = (uint32_t)i;
        found += (codes[i] == code) == wanted;
    }
    return (GbRows){total, numbers};
}

GbRows positions_with(GbArena *arena, const uint32_t *codes, size_t count, uint32_t code)
{
    return find_positions(arena, codes, count, code, true);
}

GbRows positions_without(GbArena *arena, const uint32_t *codes, size_t count, uint32_t code)
{
    return find_positions(arena, codes, count, code, false);
}
