#include "common/intern.h"

#include "common/hash.h"

enum {
    FIRST_SLOT_COUNT = 64,
};

/* The slot that holds the string, or the free one where it belongs. */
static GbInternSlot *find_slot(const GbInternTable *table, GbBytes string, uint32_t hash)
{
    size_t mask = table->slot_count - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        GbInternSlot *slot = &table->slots[i];
        if (slot->number_plus_one == 0)
            return slot;
        if (slot->hash == hash &&
            bytes_equal(table->strings.items[slot->number_plus_one - 1], string))
            return slot;
    }
}

static void grow_slots(GbInternTable *table)
{
    size_t count = GB_MAX(table->slot_count * 4, FIRST_SLOT_COUNT);
    GbInternSlot *slots = ARENA_ARRAY(table->arena, GbInternSlot, count);

    for (size_t old = 0; old < table->slot_count; old++) {
        if (table->slots[old].number_plus_one == 0)
            continue;

        size_t i = table->slots[old].hash & (count - 1);
        while (slots[i].number_plus_one != 0)
            i = (i + 1) & (count - 1);
        slots[i] = table->slots[old];
    }

    table->slots = slots;
    table->slot_count = count;
}

uint32_t intern_add(GbInternTable *table, GbBytes string)
{
    if (table->strings.count * 2 >= table->slot_count)
        grow_slots(table);

    uint32_t hash = (uint32_t)hash64(string);
    GbInternSlot *slot = find_slot(table, string, hash);
    if (slot->number_plus_one == 0) {
        GbBytes kept = table->borrows ? string : arena_copy(table->arena, string);
        ARRAY_PUSH(table->arena, &table->strings, kept);
        *slot = (GbInternSlot){hash, (uint32_t)table->strings.count};
    }
    return slot->number_plus_one - 1;
}

uint32_t intern_find(const GbInternTable *table, GbBytes string)
{
    if (table->slot_count == 0)
        return GB_NOT_INTERNED;
    return find_slot(table, string, (uint32_t)hash64(string))->number_plus_one - 1;
}
