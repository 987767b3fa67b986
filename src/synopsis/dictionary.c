/*
 * The section has the entries, front-coded. Unless every block holds every value, an extent follows
 * with each entry's bitmap of blocks.
 */
#include "synopsis/dictionary.h"

#include "synopsis/bits.h"

static void encode_entry(GbBuffer *out, const GbTallyEntry *entry)
{
    GbValue value = entry->value;
    buffer_put_varint(out, (entry->rows * GB_VALUE_TYPE_COUNT) + value.type);

    if (value_has_text(value)) {
        buffer_put_varint(out, entry->shared);
        buffer_put_sized(out, (GbBytes){value.text + entry->shared, value.length - entry->shared});
        return;
    }
    if (value.type == GB_VALUE_DECIMAL)
        buffer_put_u8(out, value.scale);
    if (value.type > GB_VALUE_NULL)
        buffer_put_signed(out, value.integer);
}

static GbValue decode_value(GbArena *arena, GbCursor *cursor, GbValueType type, GbValue previous)
{
    GbValue value = {.type = (uint8_t)type};
    if (!value_has_text(value)) {
        value.scale = type == GB_VALUE_DECIMAL ? cursor_u8(cursor) : 0;
        value.integer = type > GB_VALUE_NULL ? cursor_signed(cursor) : 0;
        return value;
    }

    size_t shared = cursor_below(cursor, (uint64_t)previous.length + 1);
    GbBytes rest = cursor_sized(cursor);
    if (shared == 0)
        return value_of_text(type, rest);

    char *text = ARENA_UNSET_ARRAY(arena, char, shared + rest.length);
    memcpy(text, previous.text, shared);
    memcpy(text + shared, rest.data, rest.length);
    return value_of_text(type, (GbBytes){text, shared + rest.length});
}

static bool blocks_differ(const GbTally *tally, size_t block_count)
{
    for (size_t i = 0; i < tally->count; i++) {
        for (size_t block = 0; block < block_count; block++) {
            if (!bitmap_test(tally->items[i].blocks, block))
                return true;
        }
    }
    return false;
}

static bool build(const GbFieldBuild *field, GbBuffer *section)
{
    const GbTally *tally = &field->profile->tally;
    buffer_put_varint(section, tally->count);
    for (size_t i = 0; i < tally->count; i++)
        encode_entry(section, &tally->items[i]);

    size_t block_count = field->pivot->block_count;
    if (!blocks_differ(tally, block_count))
        return true;

    size_t start = field->object->length;
    for (size_t i = 0; i < tally->count; i++)
        buffer_append(field->object, tally->items[i].blocks, bitmap_size(block_count));
    extent_encode(section, extent_since(field->object, start));
    return true;
}

static GbValueCounts read_entries(GbArena *arena, GbCursor *section, GbReading reading)
{
    GbValueCounts counts = {.count = cursor_count(section)};
    counts.values = ARENA_UNSET_ARRAY(arena, GbDatum, counts.count);
    counts.rows = ARENA_UNSET_ARRAY(arena, uint64_t, counts.count);

    GbValue value = {0};
    for (size_t i = 0; i < counts.count; i++) {
        uint64_t header = cursor_varint(section);
        value = decode_value(arena, section, header % GB_VALUE_TYPE_COUNT, value);
        counts.values[i] = value_read(arena, value, reading);
        counts.rows[i] = header / GB_VALUE_TYPE_COUNT;
    }
    return counts;
}

bool dictionary_read(GbArena *arena, const GbSummary *summary, GbReading reading,
                     GbValueCounts *counts)
{
    GbCursor section = summary_section(summary, GB_KIND_DICTIONARY);
    *counts = read_entries(arena, &section, reading);
    return !section.failed;
}

static GbTruths judge(GbArena *arena, const GbSummary *summary, const GbExpr *atom)
{
    GbValueCounts counts;
    if (!dictionary_read(arena, summary, atom_field(atom)->reading, &counts))
        return GB_ANY_TRUTH;

    GbTruths truths = 0;
    for (size_t i = 0; i < counts.count; i++)
        truths |= atom_test(atom, counts.values[i]);
    return truths;
}

static bool plan(GbProbe *probe)
{
    GbCursor section = summary_section(probe->summary, GB_KIND_DICTIONARY);
    GbValueCounts *counts = ARENA_NEW(probe->arena, GbValueCounts);
    *counts = read_entries(probe->arena, &section, atom_field(probe->atom)->reading);
    GbExtent bitmaps = extent_decode(&section);
    if (section.failed)
        return false;

    probe->state = counts;
    probe_read(probe, bitmaps);
    return true;
}

static bool apply(GbProbe *probe)
{
    const GbValueCounts *counts = probe->state;
    size_t block_count = probe->summary->segment->block_count;
    GbCursor cursor = cursor_over(probe->reads.items[0].bytes);

    /* For each truth value, the blocks with an entry that gives it. */
    uint8_t *blocks[GB_UNKNOWN + 1];
    for (GbTruths truth = GB_TRUE; truth <= GB_UNKNOWN; truth *= 2)
        blocks[truth] = bitmap_create(probe->arena, block_count);

    for (size_t i = 0; i < counts->count; i++) {
        GbBytes bitmap = cursor_take(&cursor, bitmap_size(block_count));
        uint8_t *merged = blocks[atom_test(probe->atom, counts->values[i])];
        for (size_t byte = 0; byte < bitmap.length; byte++)
            merged[byte] |= (uint8_t)bitmap.data[byte];
    }
    if (!cursor_finished(&cursor))
        return false;

    for (GbTruths truth = GB_TRUE; truth <= GB_UNKNOWN; truth *= 2)
        probe_rule_out(probe, blocks[truth], truth);
    return true;
}

const GbSynopsisKind dictionary_kind = {
    .name = "dictionary",
    .tag = 'd',
    .build = build,
    .judge = judge,
    .plan = plan,
    .round = GB_ROUND_BLOCKS,
    .apply = apply,
};
