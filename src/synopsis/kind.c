#include "synopsis/kind.h"

#include "event/path.h"
#include "synopsis/bits.h"
#include "synopsis/kinds/sparse.h"

enum {
    /* Of summaries and all that they point to. A new kind needs only a new tag. */
    SUMMARY_VERSION = 1,
};

const GbSynopsisKind *const synopsis_kinds[GB_KIND_COUNT] = {
    [GB_KIND_GROUP] = &group_kind,   [GB_KIND_EQUALITY] = &equality_kind,
    [GB_KIND_SPARSE] = &sparse_kind, [GB_KIND_DICTIONARY] = &dictionary_kind,
    [GB_KIND_GRAMS] = &grams_kind,   [GB_KIND_HISTOGRAM] = &histogram_kind,
    [GB_KIND_SKETCH] = &sketch_kind, [GB_KIND_RANGES] = &ranges_kind,
    [GB_KIND_ROLLUP] = &rollup_kind,
};

static uint64_t checksum(const GbSegmentRef *segment, GbBytes path, GbBytes body)
{
    uint64_t shape = hash64_mix(segment->row_count) + segment->block_count;
    return hash64_seeded(body, hash64_seeded(path, shape));
}

GbBytes summary_encode(GbArena *arena, const GbSummary *summary, GbBytes path)
{
    GbBuffer body = {.arena = arena};
    buffer_put_varint(&body, summary->base);
    for (GbKindNumber kind = 0; kind < GB_KIND_COUNT; kind++) {
        if (summary_has(summary, kind)) {
            buffer_put_u8(&body, (uint8_t)synopsis_kinds[kind]->tag);
            buffer_put_sized(&body, summary->sections[kind]);
        }
    }

    GbBuffer out = {.arena = arena};
    buffer_put_u8(&out, SUMMARY_VERSION);
    buffer_put_u64(&out, checksum(summary->segment, path, buffer_bytes(&body)));
    buffer_append_bytes(&out, buffer_bytes(&body));
    return buffer_bytes(&out);
}

static bool decode(const GbFieldSummary *stored, GbSummary *summary)
{
    GbCursor cursor = cursor_over(stored->summary);
    uint8_t version = cursor_u8(&cursor);
    uint64_t expected = cursor_u64(&cursor);
    GbBytes body = cursor_take(&cursor, cursor.left);
    if (version != SUMMARY_VERSION || expected != checksum(summary->segment, stored->path, body))
        return false;

    cursor = cursor_over(body);
    summary->base = cursor_varint(&cursor);
    while (cursor.left > 0) {
        char tag = (char)cursor_u8(&cursor);
        GbBytes section = cursor_sized(&cursor);
        for (GbKindNumber kind = 0; kind < GB_KIND_COUNT; kind++) {
            if (synopsis_kinds[kind]->tag == tag)
                summary->sections[kind] = section;
        }
    }
    return !cursor.failed;
}

static const GbFieldSummary *find(const GbSegmentRef *segment, GbBytes path)
{
    for (size_t i = 0; i < segment->summary_count; i++) {
        if (bytes_equal(segment->summaries[i].path, path))
            return &segment->summaries[i];
    }
    return NULL;
}

static bool open_own_or_sparse(GbBytes path, GbSummary *summary)
{
    const GbFieldSummary *own = find(summary->segment, path);
    if (own)
        return decode(own, summary);

    const GbFieldSummary *sparse = find(summary->segment, bytes_of(GB_PATH_SPARSE));
    return sparse && decode(sparse, summary) && sparse_covers(summary, path);
}

bool summary_open(const GbSegmentRef *segment, GbBytes path, GbSummary *summary)
{
    *summary = (GbSummary){.segment = segment};

    /* No synopsis describes the whole event, or what lies inside a leaf. */
    if (path.length == 0 || path_depth(path) > GB_MAX_PATH_DEPTH)
        return true;
    if (open_own_or_sparse(path, summary))
        return true;

    *summary = (GbSummary){.segment = segment};
    return false;
}

GbTruths summary_judge(GbArena *arena, const GbSummary *summary, const GbExpr *atom,
                       unsigned *helpers)
{
    GbTruths truths = GB_ANY_TRUTH;
    if (bytes_equal(atom_field(atom)->path, bytes_of(GB_PATH_EVENT_TIME))) {
        truths = atom_test_range(atom, (GbDatum){.integer = summary->segment->min_time},
                                 (GbDatum){.integer = summary->segment->max_time});
    }

    for (GbKindNumber kind = 0; kind < GB_KIND_COUNT; kind++) {
        if (!summary_has(summary, kind) || !synopsis_kinds[kind]->judge)
            continue;

        GbTruths judged = synopsis_kinds[kind]->judge(arena, summary, atom);
        truths &= judged;
        if (helpers && !(judged & GB_TRUE && judged & GB_FALSE))
            *helpers |= 1U << kind;
    }
    return truths ? truths : GB_ANY_TRUTH;
}

void probe_read(GbProbe *probe, GbExtent extent)
{
    extent.offset += probe->summary->base;
    ARRAY_PUSH(probe->arena, &probe->reads,
               (GbCacheRead){.key = probe->summary->segment->synopsis_key, .extent = extent});
}

void probe_rule_out(GbProbe *probe, const uint8_t *blocks, GbTruths truths)
{
    for (size_t block = 0; block < probe->summary->segment->block_count; block++) {
        if (!bitmap_test(blocks, block))
            probe->truths[block] &= (uint8_t)~truths;
    }
}
