#include "segment/parquet/chunk_reader.h"

#include "segment/parquet/bits.h"
#include "segment/parquet/compress.h"
#include "segment/parquet/levels.h"
#include "segment/parquet/page.h"
#include "segment/parquet/rle.h"
#include "segment/parquet/values.h"

struct GbChunkPage {
    GbPage stored;
    uint32_t first_row;
    uint32_t row_count;
    uint32_t first_slot;
    bool is_loaded;
};

static const GbBytes empty_text = {"", 0};

static GbCursor open_content(GbArena *arena, const GbPage *page)
{
    GbBytes content;
    if (!decompress_frame(arena, page->frame, page->content_size, &content))
        return (GbCursor){.failed = true};
    return cursor_over(content);
}

static void allocate_entries(GbChunkReader *reader, size_t count, bool has_nulls)
{
    GbParquetType type = reader->shape.type;
    reader->entries = (GbParquetValues){
        .type = type,
        .count = count,
        .numbers = arena_alloc(reader->arena, count, parquet_value_size(type)),
    };
    if (has_nulls)
        reader->nulls = ARENA_ARRAY(reader->arena, bool, count);
}

static bool load_dictionary(GbChunkReader *reader, const GbPage *page, bool has_nulls)
{
    size_t count = page->slot_count;
    if (count > reader->shape.value_count)
        return false;

    allocate_entries(reader, count + has_nulls, has_nulls);
    if (has_nulls) {
        reader->nulls[count] = true;
        if (reader->shape.type == GB_PARQUET_BYTE_ARRAY)
            reader->entries.texts[count] = empty_text;
        else
            reader->entries.numbers[count] = 0;
    }

    GbCursor cursor = open_content(reader->arena, page);
    GbParquetValues entries = parquet_slice(reader->entries, 0, count);
    parquet_values_decode(reader->arena, &cursor, entries, page->encoding);
    return cursor_finished(&cursor);
}

/* Returns the count of slots. */
static size_t list_pages(GbChunkReader *reader, GbCursor *cursor)
{
    GbChunkShape shape = reader->shape;
    GB_ARRAY(GbChunkPage) pages = {0};
    size_t slot_count = 0;

    for (size_t row = 0; row < shape.row_count && !cursor->failed; row += shape.page_rows) {
        GbChunkPage page = {
            .stored = page_read(cursor),
            .first_row = (uint32_t)row,
            .row_count = (uint32_t)GB_MIN(shape.page_rows, shape.row_count - row),
            .first_slot = (uint32_t)slot_count,
        };
        if (page.stored.is_dictionary ||
            (shape.repetition != GB_PARQUET_REPEATED && page.stored.slot_count != page.row_count))
            cursor_fail(cursor);

        slot_count += page.stored.slot_count;
        ARRAY_PUSH(reader->arena, &pages, page);
    }

    reader->pages = pages.items;
    reader->page_count = pages.count;
    return slot_count;
}

static bool slots_fit_shape(GbChunkShape shape, size_t slot_count)
{
    size_t most_empty = shape.repetition == GB_PARQUET_REQUIRED ? 0 : shape.row_count;
    return slot_count >= shape.value_count && slot_count <= shape.value_count + most_empty &&
           slot_count <= INT32_MAX;
}

static void allocate_levels(GbChunkReader *reader)
{
    size_t most = 0;
    for (size_t i = 0; i < reader->page_count; i++)
        most = GB_MAX(most, reader->pages[i].stored.slot_count);
    reader->levels = ARENA_UNSET_ARRAY(reader->arena, uint32_t, most);
}

GbChunkReader *chunk_open(GbArena *arena, GbChunkShape shape, GbBytes bytes)
{
    GbChunkReader *reader = ARENA_NEW(arena, GbChunkReader);
    reader->arena = arena;
    reader->shape = shape;

    GbCursor cursor = cursor_over(bytes);
    GbPage first = page_read(&cursor);
    if (!first.is_dictionary)
        cursor = cursor_over(bytes);

    size_t slot_count = list_pages(reader, &cursor);
    if (!cursor_finished(&cursor) || !slots_fit_shape(shape, slot_count))
        return NULL;

    bool has_nulls = slot_count > shape.value_count;
    if (has_nulls || shape.repetition == GB_PARQUET_REPEATED)
        allocate_levels(reader);
    if (shape.repetition == GB_PARQUET_REPEATED)
        reader->row_starts = ARENA_UNSET_ARRAY(arena, uint32_t, (size_t)shape.row_count + 1);

    if (!first.is_dictionary) {
        allocate_entries(reader, slot_count, has_nulls);
        return reader;
    }
    reader->codes = ARENA_UNSET_ARRAY(arena, uint32_t, slot_count);
    return load_dictionary(reader, &first, has_nulls) ? reader : NULL;
}

static void load_row_starts(GbChunkReader *reader, const GbChunkPage *page, GbCursor *cursor)
{
    uint32_t *places = reader->levels;
    uint32_t slot_count = page->stored.slot_count;
    levels_decode(cursor, places, slot_count);
    if (cursor->failed || levels_to_places(places, slot_count, 0) != page->row_count ||
        places[0] != 0) {
        cursor_fail(cursor);
        return;
    }

    uint32_t *starts = reader->row_starts + page->first_row;
    uint32_t first_slot = page->first_slot;
    for (size_t row = 0, count = page->row_count; row < count; row++)
        starts[row] = first_slot + places[row];
    starts[page->row_count] = first_slot + slot_count;
}

/* Counts the values. If any slot is empty, it leaves the places of the others in reader->levels. */
static size_t load_levels(GbChunkReader *reader, const GbChunkPage *page, GbCursor *cursor)
{
    size_t slot_count = page->stored.slot_count;
    if (reader->shape.repetition == GB_PARQUET_REPEATED)
        load_row_starts(reader, page, cursor);

    if (reader->nulls) {
        levels_decode(cursor, reader->levels, slot_count);
        return cursor->failed ? 0 : levels_to_places(reader->levels, slot_count, 1);
    }
    if (reader->shape.repetition != GB_PARQUET_REQUIRED)
        levels_skip(cursor);
    return slot_count;
}

GB_VECTORISED static uint32_t largest_code(const uint32_t *codes, size_t count)
{
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = GB_MAX(largest, codes[i]);
    return largest;
}

static void load_codes(GbChunkReader *reader, const GbChunkPage *page, GbCursor *cursor,
                       size_t count)
{
    size_t slot_count = page->stored.slot_count;
    uint32_t *slots = reader->codes + page->first_slot;
    uint32_t *codes =
        count < slot_count ? ARENA_UNSET_ARRAY(reader->arena, uint32_t, count) : slots;
    uint32_t code_limit = (uint32_t)reader->entries.count - (reader->nulls != NULL);

    rle_decode(cursor, codes, count, cursor_u8(cursor));
    if (page->stored.encoding != GB_PARQUET_RLE_DICTIONARY ||
        (!cursor->failed && count > 0 && largest_code(codes, count) >= code_limit))
        cursor_fail(cursor);
    if (cursor->failed || count == slot_count)
        return;

    const uint32_t *places = reader->levels;
    for (size_t slot = 0; slot < slot_count; slot++)
        slots[slot] = code_limit;
    for (size_t i = 0; i < count; i++)
        slots[places[i]] = codes[i];
}

static void spread_entries(GbParquetValues values, const uint32_t *places, GbParquetValues slots)
{
    if (values.type == GB_PARQUET_BYTE_ARRAY) {
        for (size_t slot = 0; slot < slots.count; slot++)
            slots.texts[slot] = empty_text;
        for (size_t i = 0; i < values.count; i++)
            slots.texts[places[i]] = values.texts[i];
    } else {
        memset(slots.numbers, 0, slots.count * sizeof(int64_t));
        for (size_t i = 0; i < values.count; i++)
            slots.numbers[places[i]] = values.numbers[i];
    }
}

static void load_entries(GbChunkReader *reader, const GbChunkPage *page, GbCursor *cursor,
                         size_t count)
{
    GbParquetValues slots =
        parquet_slice(reader->entries, page->first_slot, page->stored.slot_count);
    GbParquetValues values = parquet_slice(slots, 0, count);
    if (count < slots.count)
        values.numbers = arena_alloc(reader->arena, count, parquet_value_size(values.type));

    parquet_values_decode(reader->arena, cursor, values, page->stored.encoding);
    if (cursor->failed || count == slots.count)
        return;

    const uint32_t *places = reader->levels;
    spread_entries(values, places, slots);

    bool *nulls = memset(reader->nulls + page->first_slot, true, slots.count);
    for (size_t i = 0; i < count; i++)
        nulls[places[i]] = false;
}

static bool load_page(GbChunkReader *reader, GbChunkPage *page)
{
    if (page->is_loaded)
        return true;

    GbCursor cursor = open_content(reader->arena, &page->stored);
    size_t count = load_levels(reader, page, &cursor);
    if (reader->codes)
        load_codes(reader, page, &cursor, count);
    else
        load_entries(reader, page, &cursor, count);

    page->is_loaded = cursor_finished(&cursor);
    return page->is_loaded;
}

bool chunk_load(GbChunkReader *reader, const uint32_t *rows, size_t count)
{
    size_t next = 0;
    for (size_t i = 0; i < reader->page_count; i++) {
        GbChunkPage *page = &reader->pages[i];
        while (rows && next < count && rows[next] < page->first_row)
            next++;

        bool is_needed = !rows || (next < count && rows[next] - page->first_row < page->row_count);
        if (is_needed && !load_page(reader, page))
            return false;
    }
    return true;
}
