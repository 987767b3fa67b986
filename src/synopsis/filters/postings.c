#include "synopsis/filters/postings.h"

#include <stdlib.h>

#include "synopsis/bits.h"

enum {
    MAX_BITS = 32,
};

struct GbLookup {
    GbPostings postings;
    GbKeyList keys;
    GbTruths needs_key; /* in a lookup of blocks */
};

/* Goes through the entries of a page. Each one's slots must be read before moving on. */
typedef struct {
    const GbPostings *postings;
    GbBitReader bits;
    uint64_t fingerprint;
    uint64_t last;
} Scanner;

void postings_encode(GbBuffer *out, const GbPostings *postings)
{
    pages_encode(out, &postings->pages);
    buffer_put_varint(out, postings->bits);
    buffer_put_varint(out, postings->gap_bits);
    buffer_put_varint(out, postings->slot_count);
    buffer_put_varint(out, postings->entry_count);
    buffer_put_varint(out, postings->stride);
    buffer_put_varint(out, postings->early);
    buffer_put_varint(out, postings->late);
}

GbPostings postings_decode(GbCursor *cursor, uint64_t base)
{
    GbPostings postings = {.pages = pages_decode(cursor, base)};
    postings.bits = (unsigned)cursor_below(cursor, MAX_BITS + 1);
    postings.gap_bits = (unsigned)cursor_below(cursor, MAX_BITS + 1);
    postings.slot_count = cursor_below(cursor, UINT32_MAX);
    postings.entry_count = cursor_varint(cursor);
    postings.stride = cursor_varint(cursor);
    postings.early = cursor_varint(cursor);
    postings.late = cursor_varint(cursor);
    if (postings.bits == 0 || postings.slot_count == 0 || postings.stride == 0)
        cursor_fail(cursor);
    return postings;
}

static bool scanner_start(Scanner *scanner, const GbPostings *postings, GbBytes content)
{
    GbCursor cursor = cursor_over(content);
    *scanner = (Scanner){.postings = postings};
    scanner->fingerprint = cursor_u32(&cursor);
    scanner->last = cursor_u32(&cursor);
    scanner->bits.bytes = cursor_take(&cursor, cursor.left);
    return !cursor.failed;
}

/* Sets the entry's slots in `found`, or with NULL passes over them. */
static inline bool scanner_read_slots(Scanner *scanner, uint8_t *found)
{
    uint64_t slot_count = scanner->postings->slot_count;
    uint64_t slot = slot_count == 1 ? 0 : bits_get_below(&scanner->bits, slot_count + 1);
    if (slot < slot_count) {
        if (found)
            bitmap_set(found, slot);
        return !bits_overran(&scanner->bits);
    }

    uint64_t count = bits_get_gamma(&scanner->bits) + 1;
    unsigned width = floor_log2(slot_count / (count + 1));
    for (slot = 0; count > 0; count--, slot++) {
        slot += bits_get_rice(&scanner->bits, width);
        if (slot >= slot_count)
            return false;
        if (found)
            bitmap_set(found, slot);
    }
    return !bits_overran(&scanner->bits);
}

static inline bool scanner_advance(Scanner *scanner)
{
    if (scanner->fingerprint >= scanner->last)
        return false;

    scanner->fingerprint += bits_get_rice(&scanner->bits, scanner->postings->gap_bits) + 1;
    return true;
}

bool postings_read_page(GbArena *arena, const GbPostings *postings, GbBytes content, unsigned bits,
                        uint32_t slot, GbPostingList *list)
{
    Scanner scanner;
    if (!scanner_start(&scanner, postings, content))
        return false;

    do {
        if (!scanner_read_slots(&scanner, NULL))
            return false;
        uint32_t fingerprint = (uint32_t)(scanner.fingerprint >> (postings->bits - bits));
        ARRAY_PUSH(arena, list, (GbPosting){fingerprint, slot});
    } while (scanner_advance(&scanner));
    return scanner.fingerprint == scanner.last;
}

static int compare_keys(const void *a, const void *b)
{
    return GB_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

GbLookup *lookup_plan(GbProbe *probe, const GbPostings *postings, const char *object_key,
                      GbKeyList keys)
{
    if (keys.count > 1)
        qsort(keys.items, keys.count, sizeof(*keys.items), compare_keys);

    size_t page_count = pages_count(&postings->pages);
    size_t page = 0;
    for (size_t i = 0; i < keys.count && page < page_count; i++) {
        uint64_t fingerprint = key_fingerprint(keys.items[i], postings->bits);
        uint64_t first = (fingerprint - GB_MIN(fingerprint, postings->late)) / postings->stride;
        uint64_t last = (fingerprint + postings->early) / postings->stride;

        page = GB_MAX(page, GB_MIN(first, page_count - 1));
        for (; page <= last && page < page_count; page++)
            ARRAY_PUSH(probe->arena, &probe->reads, pages_read(&postings->pages, object_key, page));
    }

    GbLookup *lookup = ARENA_NEW(probe->arena, GbLookup);
    *lookup = (GbLookup){.postings = *postings, .keys = keys};
    return lookup;
}

/* The first fingerprint sought that is at least `least`; *next only moves forward. */
static inline uint64_t next_sought(const GbLookup *lookup, size_t *next, uint64_t least)
{
    for (; *next < lookup->keys.count; (*next)++) {
        uint64_t fingerprint = key_fingerprint(lookup->keys.items[*next], lookup->postings.bits);
        if (fingerprint >= least)
            return fingerprint;
    }
    return UINT64_MAX;
}

static bool search_page(const GbLookup *lookup, GbBytes content, size_t *next_key, uint8_t *found)
{
    Scanner scanner;
    if (!scanner_start(&scanner, &lookup->postings, content))
        return false;

    do {
        uint64_t sought = next_sought(lookup, next_key, scanner.fingerprint);
        if (sought > scanner.last)
            return true;
        if (!scanner_read_slots(&scanner, sought == scanner.fingerprint ? found : NULL))
            return false;
    } while (scanner_advance(&scanner));
    return true;
}

const uint8_t *lookup_slots(const GbLookup *lookup, const GbProbe *probe)
{
    uint8_t *found = bitmap_create(probe->arena, lookup->postings.slot_count);
    size_t next_key = 0;
    for (size_t i = 0; i < probe->reads.count; i++) {
        if (!search_page(lookup, page_content(probe->reads.items[i].bytes), &next_key, found))
            return NULL;
    }
    return found;
}

bool lookup_plan_blocks(GbProbe *probe, GbCursor *section, GbKeyList keys, GbTruths truths)
{
    const GbSegmentRef *segment = probe->summary->segment;
    GbPostings postings = postings_decode(section, probe->summary->base);
    if (section->failed || postings.slot_count != segment->block_count)
        return false;

    GbLookup *lookup = lookup_plan(probe, &postings, segment->synopsis_key, keys);
    lookup->needs_key = truths;
    probe->state = lookup;
    return true;
}

bool lookup_apply_blocks(GbProbe *probe)
{
    const GbLookup *lookup = probe->state;
    const uint8_t *blocks = lookup_slots(lookup, probe);
    if (blocks)
        probe_rule_out(probe, blocks, lookup->needs_key);
    return blocks != NULL;
}
