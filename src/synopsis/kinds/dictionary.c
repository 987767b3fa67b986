/*
 * The section has the extent with each entry's bitmap of blocks, unless every block holds every
 * value, and then the entries, front-coded.
 */
#include "synopsis/kinds/dictionary.h"

#include "synopsis/bits.h"

/* Goes through the entries without taking memory, as a backend may judge many thousand segments. */
typedef struct {
    GbCursor section;
    bool has_bitmaps;
    GbExtent bitmaps;
    size_t left;

    GbValue value; /* its text is below, until the next entry */
    uint64_t rows;
    char text[GB_MAX_TALLIED_LENGTH];
} Reader;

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
    size_t block_count = field->pivot->block_count;
    bool has_bitmaps = blocks_differ(tally, block_count);

    buffer_put_u8(section, has_bitmaps);
    if (has_bitmaps) {
        size_t start = field->object->length;
        for (size_t i = 0; i < tally->count; i++)
            buffer_append(field->object, tally->items[i].blocks, bitmap_size(block_count));
        extent_encode(section, extent_since(field->object, start));
    }

    buffer_put_varint(section, tally->count);
    for (size_t i = 0; i < tally->count; i++)
        encode_entry(section, &tally->items[i]);
    return true;
}

static Reader reader_open(const GbSummary *summary)
{
    Reader reader = {.section = summary_section(summary, GB_KIND_DICTIONARY)};
    reader.has_bitmaps = cursor_u8(&reader.section);
    if (reader.has_bitmaps)
        reader.bitmaps = extent_decode(&reader.section);
    reader.left = cursor_count(&reader.section);
    return reader;
}

static bool reader_next(Reader *reader)
{
    if (reader->left == 0)
        return false;
    reader->left--;

    GbCursor *cursor = &reader->section;
    uint64_t header = cursor_varint(cursor);
    GbValue value = {.type = (uint8_t)(header % GB_VALUE_TYPE_COUNT)};
    if (value_has_text(value)) {
        size_t shared = cursor_below(cursor, (uint64_t)reader->value.length + 1);
        GbBytes rest = cursor_take(cursor, cursor_below(cursor, sizeof(reader->text) - shared + 1));
        memcpy(reader->text + shared, rest.data, rest.length);
        value = value_of_text(value.type, (GbBytes){reader->text, shared + rest.length});
    } else {
        value.scale = value.type == GB_VALUE_DECIMAL ? cursor_u8(cursor) : 0;
        value.integer = value.type > GB_VALUE_NULL ? cursor_signed(cursor) : 0;
    }

    reader->value = value;
    reader->rows = header / GB_VALUE_TYPE_COUNT;
    return !cursor->failed;
}

bool dictionary_read(GbArena *arena, const GbSummary *summary, GbReading reading,
                     GbValueCounts *counts)
{
    Reader reader = reader_open(summary);
    *counts = (GbValueCounts){
        .values = ARENA_UNSET_ARRAY(arena, GbDatum, reader.left),
        .rows = ARENA_UNSET_ARRAY(arena, uint64_t, reader.left),
    };

    while (reader_next(&reader)) {
        GbValue value = reader.value;
        if (value_has_text(value))
            value.text = arena_copy(arena, value_text(value)).data;
        counts->values[counts->count] = value_read(arena, value, reading);
        counts->rows[counts->count++] = reader.rows;
    }
    return cursor_finished(&reader.section);
}

bool dictionary_count(GbArena *arena, const GbSummary *summary, const GbExpr *atom,
                      GbTruthCounts *counts)
{
    GbReading reading = atom_field(atom)->reading;
    Reader reader = reader_open(summary);

    *counts = (GbTruthCounts){0};
    while (reader_next(&reader))
        counts->rows[atom_test(atom, value_read(arena, reader.value, reading))] += reader.rows;
    return cursor_finished(&reader.section);
}

static GbTruths judge(GbArena *arena, const GbSummary *summary, const GbExpr *atom)
{
    GbTruthCounts counts;
    if (!dictionary_count(arena, summary, atom, &counts))
        return GB_ANY_TRUTH;

    GbTruths truths = 0;
    for (GbTruths truth = GB_TRUE; truth <= GB_UNKNOWN; truth *= 2)
        truths |= counts.rows[truth] > 0 ? truth : 0;
    return truths;
}

static bool plan(GbProbe *probe)
{
    Reader reader = reader_open(probe->summary);
    if (reader.has_bitmaps)
        probe_read(probe, reader.bitmaps);
    return reader.has_bitmaps;
}

static bool apply(GbProbe *probe)
{
    GbReading reading = atom_field(probe->atom)->reading;
    size_t block_count = probe->summary->segment->block_count;
    Reader reader = reader_open(probe->summary);
    GbCursor bitmaps = cursor_over(probe->reads.items[0].bytes);

    /* For each truth value, the blocks with an entry that gives it. */
    uint8_t *blocks[GB_UNKNOWN + 1] = {0};
    for (GbTruths truth = GB_TRUE; truth <= GB_UNKNOWN; truth *= 2)
        blocks[truth] = bitmap_create(probe->arena, block_count);

    while (reader_next(&reader)) {
        GbBytes bitmap = cursor_take(&bitmaps, bitmap_size(block_count));
        GbTruths truth = atom_test(probe->atom, value_read(probe->arena, reader.value, reading));
        for (size_t byte = 0; byte < bitmap.length; byte++)
            blocks[truth][byte] |= (uint8_t)bitmap.data[byte];
    }
    if (!cursor_finished(&reader.section) || !cursor_finished(&bitmaps))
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
