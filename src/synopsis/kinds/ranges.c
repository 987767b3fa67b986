/*
 * Counts by type with min/max. The section has the segment's bounds and, if it has several blocks,
 * the extent that holds theirs.
 */
#include "synopsis/kind.h"

static bool build(const GbFieldBuild *field, GbBuffer *section)
{
    bounds_encode(section, &field->profile->bounds);
    if (field->pivot->block_count == 1)
        return true;

    size_t start = field->object->length;
    for (size_t block = 0; block < field->pivot->block_count; block++)
        bounds_encode(field->object, &field->profile->block_bounds[block]);
    extent_encode(section, extent_since(field->object, start));
    return true;
}

static GbTruths judge(GbArena *arena, const GbSummary *summary, const GbExpr *atom)
{
    GbCursor section = summary_section(summary, GB_KIND_RANGES);
    GbBounds bounds = bounds_decode(&section);
    return section.failed ? GB_ANY_TRUTH : bounds_truths(arena, &bounds, atom);
}

static bool plan(GbProbe *probe)
{
    GbCursor section = summary_section(probe->summary, GB_KIND_RANGES);
    bounds_decode(&section);
    GbExtent blocks = extent_decode(&section);
    if (section.failed)
        return false;

    probe_read(probe, blocks);
    return true;
}

static bool apply(GbProbe *probe)
{
    size_t block_count = probe->summary->segment->block_count;
    uint8_t *truths = ARENA_UNSET_ARRAY(probe->arena, uint8_t, block_count);
    GbCursor cursor = cursor_over(probe->reads.items[0].bytes);
    for (size_t block = 0; block < block_count; block++) {
        GbBounds bounds = bounds_decode(&cursor);
        truths[block] = (uint8_t)bounds_truths(probe->arena, &bounds, probe->atom);
    }
    if (!cursor_finished(&cursor))
        return false;

    for (size_t block = 0; block < block_count; block++)
        probe->truths[block] &= truths[block];
    return true;
}

const GbSynopsisKind ranges_kind = {
    .name = "min/max",
    .tag = 'r',
    .build = build,
    .judge = judge,
    .plan = plan,
    .round = GB_ROUND_BLOCKS,
    .apply = apply,
};
