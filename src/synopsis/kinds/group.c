#include "synopsis/kinds/group.h"

#include "synopsis/bits.h"

/* One atom's lookup in one group. The first member to be probed reads for all. */
typedef struct {
    const GbProbe *reader;
    const GbLookup *lookup; /* NULL if the atom is no search */
    GbTruths hit;
    const uint8_t *slots; /* NULL until it has been read, and if that failed */
} Shared;

typedef struct {
    Shared *shared;
    uint64_t slot;
} Member;

void group_encode_section(GbBuffer *section, const char *object_key, size_t slot, GbBytes postings)
{
    buffer_put_sized(section, bytes_of(object_key));
    buffer_put_varint(section, slot);
    buffer_append_bytes(section, postings);
}

static Shared *start_lookup(GbProbe *probe, const GbPostings *postings, GbBytes object_key)
{
    Shared *shared = ARENA_NEW(probe->arena, Shared);
    GbSearch search;
    GbKeyList keys;
    if (!atom_as_search(probe->atom, &search) ||
        !search_keys(probe->arena, &search, atom_field(probe->atom)->reading, &keys))
        return shared;

    shared->reader = probe;
    shared->lookup = lookup_plan(probe, postings, arena_copy(probe->arena, object_key).data, keys);
    shared->hit = search.hit;
    return shared;
}

static bool plan(GbProbe *probe)
{
    GbCursor section = summary_section(probe->summary, GB_KIND_GROUP);
    GbBytes object_key = cursor_sized(&section);
    Member *member = ARENA_NEW(probe->arena, Member);
    member->slot = cursor_varint(&section);
    GbPostings postings = postings_decode(&section, 0);
    if (section.failed || member->slot >= postings.slot_count)
        return false;

    /* The salt is a hash of the object's key and the path. */
    GbProbeCommons *commons = probe->commons;
    uint64_t name[] = {(uintptr_t)probe->atom, postings.pages.salt};
    size_t number = intern_add(&commons->names, (GbBytes){(const char *)name, sizeof(name)});
    if (number == commons->things.count)
        ARRAY_PUSH(probe->arena, &commons->things, start_lookup(probe, &postings, object_key));

    member->shared = commons->things.items[number];
    probe->state = member;
    return member->shared->lookup != NULL;
}

static bool apply(GbProbe *probe)
{
    const Member *member = probe->state;
    Shared *shared = member->shared;
    if (shared->reader == probe)
        shared->slots = lookup_slots(shared->lookup, probe);
    if (!shared->slots)
        return false;

    if (!bitmap_test(shared->slots, member->slot)) {
        size_t block_count = probe->summary->segment->block_count;
        probe_rule_out(probe, bitmap_create(probe->arena, block_count), shared->hit);
    }
    return true;
}

const GbSynopsisKind group_kind = {
    .name = "group filter",
    .tag = 'g',
    .plan = plan,
    .round = GB_ROUND_GROUPS,
    .apply = apply,
};
