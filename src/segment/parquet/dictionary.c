#include "segment/parquet/dictionary.h"

#include <math.h>

#include "common/hash.h"
#include "common/intern.h"
#include "segment/parquet/bits.h"

enum {
    /* It gives up if this many values hold fewer than MIN_REPEATS repeats. */
    TRIAL_VALUES = 2048,
    MIN_REPEATS = TRIAL_VALUES / 16,
    BYTE_VALUES = 256,
    RANKED_TAIL_BYTES = 3,
    FRACTION_SHIFT = 24,
};

static bool is_hopeless(size_t seen, size_t distinct)
{
    return seen == TRIAL_VALUES && seen - distinct < MIN_REPEATS;
}

static bool number_texts(GbArena *arena, GbParquetValues values, bool may_give_up,
                         GbDictionary *dictionary)
{
    GbInternTable table = {.arena = arena, .borrows = true};
    for (size_t i = 0; i < values.count; i++) {
        if (may_give_up && is_hopeless(i, table.strings.count))
            return false;
        dictionary->codes[i] = intern_add(&table, values.texts[i]);
    }

    dictionary->entries.texts = table.strings.items;
    dictionary->entries.count = table.strings.count;
    return true;
}

static bool number_numbers(GbArena *arena, GbParquetValues values, bool may_give_up,
                           GbDictionary *dictionary)
{
    size_t mask = 1;
    while (mask < 2 * values.count)
        mask = (2 * mask) + 1;

    uint32_t *slots = ARENA_ARRAY(arena, uint32_t, mask + 1); /* a code plus one, or 0 */
    int64_t *entries = ARENA_UNSET_ARRAY(arena, int64_t, values.count);
    uint32_t count = 0;

    for (size_t i = 0; i < values.count; i++) {
        if (may_give_up && is_hopeless(i, count))
            return false;

        int64_t number = values.numbers[i];
        size_t slot = hash64_mix((uint64_t)number) & mask;
        while (slots[slot] != 0 && entries[slots[slot] - 1] != number)
            slot = (slot + 1) & mask;

        if (slots[slot] == 0) {
            entries[count++] = number;
            slots[slot] = count;
        }
        dictionary->codes[i] = slots[slot] - 1;
    }

    dictionary->entries.numbers = entries;
    dictionary->entries.count = count;
    return true;
}

bool dictionary_build(GbArena *arena, GbParquetValues values, bool may_give_up,
                      GbDictionary *dictionary)
{
    *dictionary = (GbDictionary){
        .entries.type = values.type,
        .codes = ARENA_UNSET_ARRAY(arena, uint32_t, values.count),
        .code_count = values.count,
    };
    bool built = values.type == GB_PARQUET_BYTE_ARRAY
                     ? number_texts(arena, values, may_give_up, dictionary)
                     : number_numbers(arena, values, may_give_up, dictionary);
    if (!built)
        return false;

    dictionary->counts = ARENA_ARRAY(arena, uint32_t, dictionary->entries.count);
    for (size_t i = 0; i < values.count; i++)
        dictionary->counts[dictionary->codes[i]]++;
    return true;
}

typedef struct {
    uint64_t key;
    uint32_t code;
} Ranked;

/* A stable radix sort, which skips the bytes that all keys share. Returns the sorted array. */
static Ranked *sort_by_key(GbArena *arena, Ranked *items, size_t count)
{
    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++)
        varying |= items[i].key ^ items[0].key;

    Ranked *spare = ARENA_UNSET_ARRAY(arena, Ranked, count);
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if ((uint8_t)(varying >> shift) == 0)
            continue;

        uint32_t starts[BYTE_VALUES + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(uint8_t)(items[i].key >> shift) + 1]++;
        for (size_t byte = 0; byte < BYTE_VALUES; byte++)
            starts[byte + 1] += starts[byte];
        for (size_t i = 0; i < count; i++)
            spare[starts[(uint8_t)(items[i].key >> shift)]++] = items[i];

        Ranked *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}

static void renumber(GbArena *arena, GbDictionary *dictionary, const Ranked *order)
{
    GbParquetValues old = dictionary->entries;
    uint32_t *counts = ARENA_UNSET_ARRAY(arena, uint32_t, old.count);
    uint32_t *new_codes = ARENA_UNSET_ARRAY(arena, uint32_t, old.count);
    dictionary->entries.numbers = arena_alloc(arena, old.count, parquet_value_size(old.type));

    for (uint32_t code = 0; code < old.count; code++) {
        uint32_t old_code = order[code].code;
        new_codes[old_code] = code;
        counts[code] = dictionary->counts[old_code];
        if (old.type == GB_PARQUET_BYTE_ARRAY)
            dictionary->entries.texts[code] = old.texts[old_code];
        else
            dictionary->entries.numbers[code] = old.numbers[old_code];
    }

    dictionary->counts = counts;
    for (size_t i = 0; i < dictionary->code_count; i++)
        dictionary->codes[i] = new_codes[dictionary->codes[i]];
}

/*
 * Puts common texts first, roughly, so that the high bytes of most codes agree. Among those, texts
 * that differ only in their last bytes come together and in order, much as in a full sort.
 */
static uint64_t text_rank(GbBytes text, uint32_t count)
{
    size_t stem_length = text.length - GB_MIN(text.length, RANKED_TAIL_BYTES);
    uint64_t rank = (uint8_t)~(bits_width(count) / 3);
    rank = rank << 16 | (uint16_t)hash64_seeded((GbBytes){text.data, stem_length}, text.length);

    for (size_t i = stem_length; i < stem_length + RANKED_TAIL_BYTES; i++)
        rank = rank << 8 | (i < text.length ? (uint8_t)text.data[i] : 0);
    return rank;
}

/* Doubles with the same decimal fraction end in the same bytes, so those decide first. */
static uint64_t double_rank(uint64_t bits)
{
    return bits << FRACTION_SHIFT | bits >> (64 - FRACTION_SHIFT);
}

static uint64_t entry_rank(const GbDictionary *dictionary, uint32_t code)
{
    GbParquetValues entries = dictionary->entries;
    if (entries.type == GB_PARQUET_BYTE_ARRAY)
        return text_rank(entries.texts[code], dictionary->counts[code]);

    uint64_t bits = (uint64_t)entries.numbers[code];
    return entries.type == GB_PARQUET_DOUBLE ? double_rank(bits) : bits;
}

void dictionary_arrange(GbArena *arena, GbDictionary *dictionary)
{
    GbParquetValues entries = dictionary->entries;
    if (entries.count <= BYTE_VALUES)
        return;

    Ranked *order = ARENA_UNSET_ARRAY(arena, Ranked, entries.count);
    for (uint32_t code = 0; code < entries.count; code++)
        order[code] = (Ranked){entry_rank(dictionary, code), code};
    renumber(arena, dictionary, sort_by_key(arena, order, entries.count));
}

/* The size of the codes at `bytes` whole bytes each, once those are coded by their frequency. */
static size_t entropy_size(const GbDictionary *dictionary, unsigned bytes)
{
    size_t frequencies[BYTE_VALUES] = {0};
    for (size_t code = 0; code < dictionary->entries.count; code++) {
        for (unsigned byte = 0; byte < bytes; byte++)
            frequencies[(uint8_t)(code >> (8 * byte))] += dictionary->counts[code];
    }

    double total = (double)dictionary->code_count * bytes;
    double bits = 0;
    for (size_t byte = 0; byte < BYTE_VALUES; byte++) {
        double frequency = (double)frequencies[byte];
        if (frequency > 0)
            bits += frequency * log2(total / frequency);
    }
    return (size_t)(bits / 8);
}

/* zstd counts bytes, so it sees how common each code is only if no code straddles two. */
GbCodeCost dictionary_code_cost(const GbDictionary *dictionary)
{
    unsigned tight = bits_width(GB_MAX(dictionary->entries.count, 2) - 1);
    unsigned aligned = 1;
    while (aligned < tight)
        aligned *= 2;

    size_t tight_size = dictionary->code_count * tight / 8;
    size_t aligned_size = entropy_size(dictionary, (aligned + 7) / 8);
    if (aligned > 8 && tight_size <= aligned_size)
        return (GbCodeCost){tight, tight_size};
    return (GbCodeCost){aligned, aligned_size};
}
