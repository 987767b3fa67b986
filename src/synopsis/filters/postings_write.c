/*
 * A page has its first and last fingerprint, then bits: for each entry the gap from the one before
 * and, if there is more than one slot, either its only slot or an escape and the list of them.
 */
#include <math.h>

#include "synopsis/bits.h"
#include "synopsis/filters/postings.h"

enum {
    MIN_PAGE_CONTENT = 2048 - GB_PAGE_CHECKSUM_SIZE,
    PAGE_HEADER = 2 * sizeof(uint32_t),
    SORT_PASSES = 3,
    MAX_DIGITS = 1 << 11,
};

struct GbPostingsWriter {
    GbArena *arena;
    GbBuffer *object;
    GbPostings postings;
    GB_ARRAY(uint32_t) page_starts;
    GbPostingList spare; /* for sorting */

    /* The page under way, with room for an entry that turns out not to fit. */
    char *page;
    size_t page_size;
    GbBitWriter bits;
    bool has_entries;
    uint32_t last;

    /* The entry under way. */
    uint32_t *slots;
    size_t slots_used;
    uint64_t *slot_stamps; /* the number, from 1, of the last entry to have each slot */
};

GbPostingsWriter *postings_begin(GbArena *arena, GbBuffer *object, GbPostingsShape shape,
                                 double expected_entries)
{
    /* The longest list takes under three bits a slot. */
    size_t page_size = GB_MAX(MIN_PAGE_CONTENT, shape.slot_count);
    double mean_gap = ldexp(1, (int)shape.bits) / fmax(expected_entries, 1);

    GbPostingsWriter *writer = ARENA_NEW(arena, GbPostingsWriter);
    *writer = (GbPostingsWriter){
        .arena = arena,
        .object = object,
        .postings = {.pages = pages_begin(object, page_size, shape.salt),
                     .bits = shape.bits,
                     .gap_bits = floor_log2((uint64_t)fmax(mean_gap - 1, 1)),
                     .slot_count = shape.slot_count},
        .page = ARENA_ARRAY(arena, char, 3 * page_size),
        .page_size = page_size,
        .slots = ARENA_ARRAY(arena, uint32_t, shape.slot_count),
        .slot_stamps = ARENA_ARRAY(arena, uint64_t, shape.slot_count),
    };
    return writer;
}

/* A stable radix sort, so slots that came in order stay so. It may swap the two lists. */
static void sort_by_fingerprint(GbArena *arena, GbPostingList *list, GbPostingList *spare,
                                unsigned bits)
{
    unsigned digit_bits = (bits + SORT_PASSES - 1) / SORT_PASSES;
    uint32_t mask = (1U << digit_bits) - 1;
    size_t count = list->count;
    spare->count = 0;
    ARRAY_RESERVE(arena, spare, count);

    for (unsigned shift = 0; shift < bits; shift += digit_bits) {
        const GbPosting *from = list->items;
        GbPosting *to = spare->items;

        uint32_t starts[MAX_DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[((from[i].fingerprint >> shift) & mask) + 1]++;
        for (size_t digit = 1; digit <= mask; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[(from[i].fingerprint >> shift) & mask]++] = from[i];

        GbPostingList sorted = {to, count, spare->capacity};
        *spare = *list;
        *list = sorted;
    }
}

static void put_slots(GbBitWriter *bits, const uint32_t *slots, size_t count, size_t slot_count)
{
    if (slot_count == 1)
        return;

    bits_put_below(bits, count == 1 ? slots[0] : slot_count, slot_count + 1);
    if (count == 1)
        return;

    bits_put_gamma(bits, count - 1);
    unsigned width = floor_log2(slot_count / (count + 1));
    uint32_t next = 0;
    for (size_t i = 0; i < count; i++) {
        bits_put_rice(bits, slots[i] - next, width);
        next = slots[i] + 1;
    }
}

static size_t bytes_used(const GbPostingsWriter *writer, GbBitWriter bits)
{
    return (size_t)(bits.next - writer->page) + (bits.pending_count > 0);
}

static void finish_page(GbPostingsWriter *writer, size_t size)
{
    /* Clears what an entry that did not fit has left behind. */
    size_t used = bytes_used(writer, writer->bits);
    bits_put(&writer->bits, 0, 0);
    memset(writer->page + used, 0, size - used);

    uint32_t header[] = {writer->page_starts.items[writer->page_starts.count - 1], writer->last};
    memcpy(writer->page, header, PAGE_HEADER);
    pages_append(&writer->postings.pages, writer->object, (GbBytes){writer->page, size});
}

static bool extend_page(GbPostingsWriter *writer, uint32_t fingerprint)
{
    uint64_t gap = fingerprint - writer->last - 1;
    if (gap >> writer->postings.gap_bits > writer->page_size)
        return false;

    GbBitWriter bits = writer->bits;
    bits_put_rice(&bits, gap, writer->postings.gap_bits);
    put_slots(&bits, writer->slots, writer->slots_used, writer->postings.slot_count);
    if (bytes_used(writer, bits) > writer->page_size)
        return false;

    writer->bits = bits;
    return true;
}

static void start_page(GbPostingsWriter *writer, uint32_t fingerprint)
{
    if (writer->has_entries)
        finish_page(writer, writer->page_size);

    ARRAY_PUSH(writer->arena, &writer->page_starts, fingerprint);
    writer->has_entries = true;
    writer->bits = (GbBitWriter){.next = writer->page + PAGE_HEADER};
    put_slots(&writer->bits, writer->slots, writer->slots_used, writer->postings.slot_count);
}

/* Keeps the entry's slots sorted and distinct. They mostly come in order. */
static void add_slot(GbPostingsWriter *writer, uint32_t slot)
{
    if (writer->slot_stamps[slot] == writer->postings.entry_count)
        return;
    writer->slot_stamps[slot] = writer->postings.entry_count;

    size_t place = writer->slots_used++;
    for (; place > 0 && writer->slots[place - 1] > slot; place--)
        writer->slots[place] = writer->slots[place - 1];
    writer->slots[place] = slot;
}

void postings_add(GbPostingsWriter *writer, GbPostingList *list)
{
    sort_by_fingerprint(writer->arena, list, &writer->spare, writer->postings.bits);

    for (size_t i = 0; i < list->count;) {
        uint32_t fingerprint = list->items[i].fingerprint;
        writer->postings.entry_count++;
        writer->slots_used = 0;
        for (; i < list->count && list->items[i].fingerprint == fingerprint; i++)
            add_slot(writer, list->items[i].slot);

        if (!writer->has_entries || !extend_page(writer, fingerprint))
            start_page(writer, fingerprint);
        writer->last = fingerprint;
    }
    list->count = 0;
}

static void measure_drift(GbPostings *postings, const uint32_t *page_starts, size_t page_count)
{
    double pages = (double)postings->pages.length / (double)postings->pages.page_size;
    postings->stride = (uint64_t)ceil(ldexp(1, (int)postings->bits) / fmax(pages, 1));

    for (size_t page = 0; page < page_count; page++) {
        uint64_t expected = page * postings->stride;
        if (page_starts[page] < expected)
            postings->early = GB_MAX(postings->early, expected - page_starts[page]);
        else
            postings->late = GB_MAX(postings->late, page_starts[page] - expected);
    }
}

void postings_finish(GbPostingsWriter *writer, GbBuffer *section)
{
    if (writer->has_entries)
        finish_page(writer, bytes_used(writer, writer->bits));

    measure_drift(&writer->postings, writer->page_starts.items, writer->page_starts.count);
    postings_encode(section, &writer->postings);
}
