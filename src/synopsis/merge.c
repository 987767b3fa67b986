#include "synopsis/merge.h"

#include <math.h>

#include "store/driver.h"
#include "synopsis/bits.h"
#include "synopsis/kinds/group.h"

#define OBJECT_HEADER "GBSG\x01"

enum {
    /* Fewer bits would save next to nothing on a filter so small. */
    MIN_BITS = 20,
    /* Fingerprints are merged about 2^16 at a time. */
    STRETCH_BITS = 16,
};

/* One segment's filter for the path being merged. Its slot is its place among the members. */
typedef struct {
    GbSummary summary;
    GbPostings postings;
    GbBytes bytes; /* empty if they are missing or damaged */
    size_t next_page;
    GbPostingList decoded; /* of the last page read... */
    size_t taken;          /* ...and how many of those are merged */
} Member;

typedef struct {
    GbArena *arena;
    GbArena *scratch; /* for one path */
    const char *key;
    GbBuffer object;
    GbGroup *group;

    GbBytes path;
    Member *members;
    size_t member_count;
} Merge;

static void find_members(Merge *merge, const GbSegmentRef *segments, size_t count)
{
    merge->members = ARENA_ARRAY(merge->scratch, Member, count);
    merge->member_count = 0;

    for (size_t i = 0; i < count; i++) {
        Member *member = &merge->members[merge->member_count];
        summary_open(&segments[i], merge->path, &member->summary);
        GbCursor section = summary_section(&member->summary, GB_KIND_EQUALITY);
        member->postings = postings_decode(&section, member->summary.base);
        merge->member_count += !section.failed;
    }
}

static bool read_members(Merge *merge, GbStore *store, GbIo *io, GbError *error)
{
    size_t count = merge->member_count;
    GbStoreRead *reads = ARENA_ARRAY(merge->scratch, GbStoreRead, count);
    bool *absent = ARENA_ARRAY(merge->scratch, bool, count);
    for (size_t i = 0; i < count; i++) {
        const Member *member = &merge->members[i];
        const GbPages *pages = &member->postings.pages;
        reads[i] =
            (GbStoreRead){member->summary.segment->synopsis_key, pages->offset, pages->length,
                          ARENA_UNSET_ARRAY(merge->scratch, char, pages->length)};
    }
    if (!store_read_optional(store, reads, count, absent, io, error))
        return false;

    for (size_t i = 0; i < count; i++) {
        GbBytes bytes = {reads[i].into, reads[i].length};
        if (!absent[i] && pages_are_whole(&merge->members[i].postings.pages, bytes))
            merge->members[i].bytes = bytes;
    }
    return true;
}

/* Moves the member's fingerprints that are below `end` to the list. */
static bool take_below(Merge *merge, uint32_t slot, unsigned bits, uint64_t end,
                       GbPostingList *list)
{
    Member *member = &merge->members[slot];
    for (;;) {
        for (; member->taken < member->decoded.count; member->taken++) {
            GbPosting posting = member->decoded.items[member->taken];
            if (posting.fingerprint >= end)
                return true;
            ARRAY_PUSH(merge->scratch, list, posting);
        }
        if (member->bytes.length == 0 || member->next_page == pages_count(&member->postings.pages))
            return true;

        GbBytes page = pages_at(&member->postings.pages, member->bytes, member->next_page++);
        member->decoded.count = 0;
        member->taken = 0;
        if (!postings_read_page(merge->scratch, &member->postings, page_content(page), bits, slot,
                                &member->decoded))
            return false;
    }
}

static bool write_postings(Merge *merge, GbBuffer *descriptor, GbError *error)
{
    uint64_t entries = 0;
    unsigned shortest = UINT32_MAX;
    for (size_t i = 0; i < merge->member_count; i++) {
        entries += merge->members[i].postings.entry_count;
        shortest = GB_MIN(shortest, merge->members[i].postings.bits);
    }

    /* A lookup then names under one segment in vain, which its own filter rules out in one read. */
    unsigned bits = GB_MIN(GB_MAX(floor_log2(entries) + 1, MIN_BITS), shortest);
    uint64_t space = UINT64_C(1) << bits;
    double distinct = (double)space * -expm1(-(double)entries / (double)space);
    GbPostingsShape shape = {bits, merge->member_count,
                             hash64_seeded(merge->path, hash64(bytes_of(merge->key)))};
    GbPostingsWriter *writer = postings_begin(merge->scratch, &merge->object, shape, distinct);

    GbPostingList list = {0};
    uint64_t stretch = (space / ((entries >> STRETCH_BITS) + 1)) + 1;
    for (uint64_t start = 0; start < space; start += stretch) {
        for (uint32_t slot = 0; slot < merge->member_count; slot++) {
            if (!take_below(merge, slot, bits, start + stretch, &list)) {
                return error_set(error, GB_ERROR_CORRUPT, "a filter in %s cannot be decoded",
                                 merge->members[slot].summary.segment->synopsis_key);
            }
        }
        postings_add(writer, &list);
    }
    postings_finish(writer, descriptor);
    return true;
}

static bool merge_path(Merge *merge, GbStore *store, GbIo *io, GbError *error)
{
    /* A filter that no other segment has is read as cheaply where it is. */
    GbBuffer descriptor = {.arena = merge->scratch};
    if (merge->member_count > 1 &&
        (!read_members(merge, store, io, error) || !write_postings(merge, &descriptor, error)))
        return false;

    for (size_t slot = 0; slot < merge->member_count; slot++) {
        Member *member = &merge->members[slot];
        GbBuffer section = {.arena = merge->scratch};
        if (member->bytes.length > 0)
            group_encode_section(&section, merge->key, slot, buffer_bytes(&descriptor));
        member->summary.sections[GB_KIND_GROUP] = buffer_bytes(&section);

        GbBytes summary = summary_encode(merge->arena, &member->summary, merge->path);
        ARRAY_PUSH(merge->arena, &merge->group->summaries,
                   (GbRevisedSummary){member->summary.segment->id, {merge->path, summary}});
    }
    return true;
}

bool group_merge(GbArena *arena, GbStore *store, const GbSegmentRef *segments, size_t count,
                 const char *key, GbGroup *group, GbIo *io, GbError *error)
{
    GbInternTable paths = {.arena = arena, .borrows = true};
    for (size_t i = 0; i < count; i++) {
        for (size_t summary = 0; summary < segments[i].summary_count; summary++)
            intern_add(&paths, segments[i].summaries[summary].path);
    }

    *group = (GbGroup){0};
    Merge merge = {
        .arena = arena,
        .scratch = arena_create(),
        .key = key,
        .object = {.arena = arena},
        .group = group,
    };
    buffer_append_string(&merge.object, OBJECT_HEADER);

    bool merged = true;
    for (size_t i = 0; merged && i < paths.strings.count; i++) {
        arena_reset(merge.scratch);
        merge.path = paths.strings.items[i];
        find_members(&merge, segments, count);
        merged = merge_path(&merge, store, io, error);
    }

    arena_destroy(merge.scratch);
    group->object = buffer_bytes(&merge.object);
    return merged;
}
