/*
 * Postings: a static map from the fingerprints of keys to the slots (blocks, or segments) that hold
 * them. A key that was added is always found; another is, in one slot, with a chance of
 * entries / 2^bits.
 *
 * A fingerprint is the top bits of a key, so postings merge into coarser ones without the keys.
 * They are sorted and Rice-coded into full pages. Being evenly spread, a fingerprint says by itself
 * where its page is, to within a drift measured while writing: a lookup is one short read.
 */
#pragma once

#include "synopsis/filters/pages.h"
#include "synopsis/key.h"
#include "synopsis/kind.h"

/* What a summary keeps about stored postings. */
typedef struct {
    GbPages pages;
    unsigned bits;     /* of a fingerprint, at most 32 */
    unsigned gap_bits; /* Rice's parameter */
    uint64_t slot_count;
    uint64_t entry_count; /* distinct fingerprints */

    /* Page p starts at a fingerprint from p * stride - early to p * stride + late. */
    uint64_t stride;
    uint64_t early;
    uint64_t late;
} GbPostings;

typedef struct {
    uint32_t fingerprint;
    uint32_t slot;
} GbPosting;

typedef GB_ARRAY(GbPosting) GbPostingList;

static inline uint32_t key_fingerprint(uint64_t key, unsigned bits)
{
    return (uint32_t)(key >> (64 - bits));
}

/* Writing: postings_write.c. */

typedef struct GbPostingsWriter GbPostingsWriter;

typedef struct {
    unsigned bits;
    size_t slot_count;
    uint64_t salt;
} GbPostingsShape;

/* The number of entries need only be near the truth. */
GbPostingsWriter *postings_begin(GbArena *arena, GbBuffer *object, GbPostingsShape shape,
                                 double expected_entries);

/* In any order and with repeats, but above all earlier fingerprints. Spoils the list. */
void postings_add(GbPostingsWriter *writer, GbPostingList *list);

/* Appends to `section` what postings_decode reads. */
void postings_finish(GbPostingsWriter *writer, GbBuffer *section);

/* Reading: postings.c. */

void postings_encode(GbBuffer *out, const GbPostings *postings);
GbPostings postings_decode(GbCursor *cursor, uint64_t base);

/* Appends the fingerprints of one page's content, cut to `bits`, as postings of one slot. */
bool postings_read_page(GbArena *arena, const GbPostings *postings, GbBytes content, unsigned bits,
                        uint32_t slot, GbPostingList *list);

typedef struct GbLookup GbLookup;

/* Adds to the probe the pages that can hold any of the keys. Sorts the keys. */
GbLookup *lookup_plan(GbProbe *probe, const GbPostings *postings, const char *object_key,
                      GbKeyList keys);

/* A bitmap of the slots that hold any of the keys; NULL if a page makes no sense. */
const uint8_t *lookup_slots(const GbLookup *lookup, const GbProbe *probe);

/*
 * For postings whose slots are the probed segment's blocks: a plan, and its apply, which takes
 * `truths` from the blocks that hold none of the keys.
 */
bool lookup_plan_blocks(GbProbe *probe, GbCursor *section, GbKeyList keys, GbTruths truths);
bool lookup_apply_blocks(GbProbe *probe);
