#include "synopsis/tally.h"

#include <stdlib.h>

#include "common/hash.h"
#include "synopsis/bits.h"

typedef struct {
    GbArena *arena;
    GbTally *tally;
    size_t max_values;
    size_t block_count;
    size_t slot_mask;
    uint32_t *slots; /* an entry's number plus one, or 0 */
} Counter;

static int compare_values(GbValue a, GbValue b)
{
    if (a.type != b.type)
        return GB_COMPARE(a.type, b.type);
    if (value_has_text(a))
        return bytes_compare(value_text(a), value_text(b));
    if (a.type == GB_VALUE_DECIMAL && a.scale != b.scale)
        return GB_COMPARE(a.scale, b.scale);
    return a.type <= GB_VALUE_NULL ? 0 : GB_COMPARE(a.integer, b.integer);
}

static uint64_t hash_value(GbValue value)
{
    if (value_has_text(value))
        return hash64(value_text(value));
    return value.type <= GB_VALUE_NULL ? 0 : hash64_mix((uint64_t)value.integer);
}

static bool count_value(Counter *counter, GbValue value, size_t block, uint64_t rows)
{
    GbTally *tally = counter->tally;
    size_t slot = hash_value(value) & counter->slot_mask;
    while (counter->slots[slot] &&
           /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a used slot has an entry */
           compare_values(tally->items[counter->slots[slot] - 1].value, value) != 0)
        slot = (slot + 1) & counter->slot_mask;

    if (!counter->slots[slot]) {
        bool is_long = value_has_text(value) && value.length > GB_MAX_TALLIED_LENGTH;
        if (tally->count == counter->max_values || is_long || value_is_inner(value))
            return false;

        uint8_t *blocks = bitmap_create(counter->arena, counter->block_count);
        ARRAY_PUSH(counter->arena, tally, (GbTallyEntry){.value = value, .blocks = blocks});
        counter->slots[slot] = (uint32_t)tally->count;
    }

    GbTallyEntry *entry = &tally->items[counter->slots[slot] - 1];
    entry->rows += rows;
    bitmap_set(entry->blocks, block);
    return true;
}

static int compare_entries(const void *a, const void *b)
{
    return compare_values(((const GbTallyEntry *)a)->value, ((const GbTallyEntry *)b)->value);
}

static size_t shared_length(GbValue a, GbValue b)
{
    if (!value_has_text(a) || !value_has_text(b))
        return 0;

    size_t length = 0;
    while (length < GB_MIN(a.length, b.length) && a.text[length] == b.text[length])
        length++;
    return length;
}

bool tally_field(GbArena *arena, const GbPivot *pivot, const GbPivotField *field, size_t max_values,
                 GbTally *tally)
{
    /* Mostly empty, so that nearly every value is found in its first slot. */
    size_t slot_count = (size_t)16 << floor_log2(GB_MIN(max_values, field->count) + 1);
    Counter counter = {
        .arena = arena,
        .tally = tally,
        .max_values = max_values,
        .block_count = pivot->block_count,
        .slot_mask = slot_count - 1,
        .slots = ARENA_ARRAY(arena, uint32_t, slot_count),
    };

    *tally = (GbTally){0};
    for (size_t block = 0; block < pivot->block_count; block++) {
        GbPivotField slice = pivot_block_slice(pivot, field, block);
        size_t absent = pivot->block_starts[block + 1] - pivot->block_starts[block] - slice.count;
        if (absent > 0 && !count_value(&counter, (GbValue){0}, block, absent))
            return false;

        for (size_t i = 0; i < slice.count; i++) {
            if (!count_value(&counter, slice.values[i], block, 1))
                return false;
        }
    }

    if (tally->count > 1)
        qsort(tally->items, tally->count, sizeof(*tally->items), compare_entries);
    for (size_t i = 1; i < tally->count; i++)
        tally->items[i].shared = shared_length(tally->items[i - 1].value, tally->items[i].value);
    return true;
}
