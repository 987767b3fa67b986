/* The equality filter of a field with many values: postings from its keys to its blocks. */
#include "synopsis/filters/postings.h"

static bool build(const GbFieldBuild *field, GbBuffer *section)
{
    const GbPivot *pivot = field->pivot;
    GbPostingsShape shape = {field->policy->identifier_bits, pivot->block_count, field->salt};
    GbPostingList list = {0};
    ARRAY_RESERVE(field->arena, &list, field->leaves->count);

    uint32_t block = 0;
    for (size_t i = 0; i < field->leaves->count; i++) {
        while (field->leaves->rows[i] >= pivot->block_starts[block + 1])
            block++;
        uint32_t fingerprint = key_fingerprint(field->profile->keys[i], shape.bits);
        list.items[list.count++] = (GbPosting){fingerprint, block};
    }

    GbPostingsWriter *writer =
        postings_begin(field->arena, field->object, shape, field->profile->distinct);
    postings_add(writer, &list);
    postings_finish(writer, section);
    return true;
}

static bool plan(GbProbe *probe)
{
    GbSearch search;
    GbKeyList keys;
    if (!atom_as_search(probe->atom, &search) ||
        !search_keys(probe->arena, &search, atom_field(probe->atom)->reading, &keys))
        return false;

    GbCursor section = summary_section(probe->summary, GB_KIND_EQUALITY);
    return lookup_plan_blocks(probe, &section, keys, search.hit);
}

const GbSynopsisKind equality_kind = {
    .name = "equality filter",
    .tag = 'e',
    .build = build,
    .plan = plan,
    .round = GB_ROUND_LOOKUPS,
    .apply = lookup_apply_blocks,
};
