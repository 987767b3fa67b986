#include "synopsis/kinds/rollup/cells.h"

#include <zstd.h>

#include "common/clock.h"
#include "common/limits.h"

/* Far above what a build makes, so a frame that claims more is damaged. */
#define MAX_CONTENT_BYTES (4 * GB_GIB)

GbCells *cells_create(GbArena *arena, const GbRollup *rollup, size_t capacity)
{
    GbCells *cells = ARENA_NEW(arena, GbCells);
    cells->buckets = ARENA_UNSET_ARRAY(arena, int64_t, capacity);
    cells->rows = ARENA_UNSET_ARRAY(arena, int64_t, capacity);
    for (size_t i = 0; i < rollup->dimensions.count; i++)
        cells->dimensions[i].codes = ARENA_UNSET_ARRAY(arena, uint32_t, capacity);

    for (size_t i = 0; i < rollup->measures.count; i++) {
        GbCellMeasure *measure = &cells->measures[i];
        measure->nulls = ARENA_UNSET_ARRAY(arena, bool, capacity);
        for (size_t figure = 0; figure < GB_CELL_FIGURE_COUNT; figure++)
            measure->figures[figure] = ARENA_UNSET_ARRAY(arena, GbCellNumber, capacity);
    }
    return cells;
}

static void encode_blocks(GbBuffer *out, const GbCells *cells)
{
    for (size_t i = 0; i < cells->blocks.count; i++) {
        const GbCellBlock *block = &cells->blocks.items[i];
        buffer_put_varint(out, block->cell_count);
        buffer_put_signed(out, block->times.first);
        buffer_put_signed(out, block->times.last);
    }
    for (size_t cell = 0; cell < cells->count; cell++)
        buffer_put_signed(out, cells->buckets[cell] - (cell > 0 ? cells->buckets[cell - 1] : 0));
    for (size_t cell = 0; cell < cells->count; cell++)
        buffer_put_varint(out, (uint64_t)cells->rows[cell]);
}

static void decode_buckets(GbCursor *cursor, GbCells *cells, int64_t grain)
{
    int64_t bucket = 0;
    for (size_t i = 0; i < cells->blocks.count; i++) {
        const GbCellBlock *block = &cells->blocks.items[i];
        int64_t first = grain ? floor_divide(block->times.first, grain) : 0;
        int64_t last = grain ? floor_divide(block->times.last, grain) : 0;

        for (size_t cell = 0; cell < block->cell_count; cell++) {
            if (__builtin_add_overflow(bucket, cursor_signed(cursor), &bucket) || bucket < first ||
                bucket > last)
                cursor_fail(cursor);
            cells->buckets[block->first_cell + cell] = bucket;
        }
    }
}

static void decode_blocks(GbArena *arena, GbCursor *cursor, const GbStoredRollup *stored,
                          const GbSegmentRef *segment, GbCells *cells)
{
    for (size_t i = 0; i < segment->block_count; i++) {
        GbCellBlock block = {.first_cell = cells->count};
        block.cell_count = cursor_below(cursor, stored->cell_count - cells->count + 1);
        block.times.first = cursor_signed(cursor);
        block.times.last = cursor_signed(cursor);
        ARRAY_PUSH(arena, &cells->blocks, block);
        cells->count += block.cell_count;
    }
    decode_buckets(cursor, cells, stored->rollup.grain);

    uint64_t rows_left = segment->row_count;
    for (size_t cell = 0; cell < cells->count; cell++) {
        cells->rows[cell] = (int64_t)cursor_below(cursor, rows_left + 1);
        rows_left -= (uint64_t)cells->rows[cell];
    }
    if (rows_left > 0)
        cursor_fail(cursor);
}

static void encode_dimension(GbBuffer *out, const GbCellDimension *dimension, size_t count)
{
    GbBuffer json = {.arena = out->arena};
    buffer_put_varint(out, dimension->values.count);
    for (size_t i = 0; i < dimension->values.count; i++) {
        json.length = 0;
        if (dimension->values.items[i].type != GB_VALUE_ABSENT)
            value_append_json(&json, dimension->values.items[i]);
        buffer_put_sized(out, buffer_bytes(&json));
    }
    for (size_t cell = 0; cell < count; cell++)
        buffer_put_varint(out, dimension->codes[cell]);
}

static void decode_dimension(GbArena *arena, GbCursor *cursor, GbCellDimension *dimension,
                             size_t count)
{
    for (size_t left = cursor_count(cursor); left > 0; left--) {
        GbBytes json = arena_copy(arena, cursor_sized(cursor));
        GbValue value = json.length > 0 ? value_from_json(arena, json) : (GbValue){0};
        if (json.length > 0 && value.type == GB_VALUE_ABSENT)
            cursor_fail(cursor);
        ARRAY_PUSH(arena, &dimension->values, value);
    }
    for (size_t cell = 0; cell < count; cell++)
        dimension->codes[cell] = (uint32_t)cursor_below(cursor, dimension->values.count);
}

static void encode_measure(GbBuffer *out, GbField field, const GbCellMeasure *measure, size_t count)
{
    for (size_t cell = 0; cell < count; cell++)
        buffer_put_u8(out, measure->nulls[cell]);

    for (size_t figure = 0; figure < GB_CELL_FIGURE_COUNT; figure++) {
        for (size_t cell = 0; cell < count; cell++) {
            if (field.reading == GB_READ_DOUBLE)
                buffer_put_double(out, measure->figures[figure][cell].real);
            else
                buffer_put_signed(out, measure->figures[figure][cell].integer);
        }
    }
}

static void decode_measure(GbCursor *cursor, GbField field, GbCellMeasure *measure, size_t count)
{
    for (size_t cell = 0; cell < count; cell++)
        measure->nulls[cell] = cursor_u8(cursor);

    for (size_t figure = 0; figure < GB_CELL_FIGURE_COUNT; figure++) {
        for (size_t cell = 0; cell < count; cell++) {
            if (field.reading == GB_READ_DOUBLE)
                measure->figures[figure][cell].real = cursor_double(cursor);
            else
                measure->figures[figure][cell].integer = cursor_signed(cursor);
        }
    }
}

void cells_encode(GbBuffer *object, GbArena *scratch, const GbRollup *rollup, const GbCells *cells)
{
    GbBuffer content = {.arena = scratch};
    encode_blocks(&content, cells);
    for (size_t i = 0; i < rollup->dimensions.count; i++)
        encode_dimension(&content, &cells->dimensions[i], cells->count);
    for (size_t i = 0; i < rollup->measures.count; i++)
        encode_measure(&content, rollup->measures.items[i], &cells->measures[i], cells->count);

    size_t room = ZSTD_compressBound(content.length);
    size_t length = ZSTD_compress(buffer_reserve(object, room), room, content.data, content.length,
                                  ZSTD_CLEVEL_DEFAULT);
    if (ZSTD_isError(length))
        arena_exhausted(room);
    object->length += length;
}

static GbCursor open_frame(GbArena *scratch, GbBytes frame)
{
    unsigned long long size = ZSTD_getFrameContentSize(frame.data, frame.length);
    if (size > MAX_CONTENT_BYTES)
        return (GbCursor){.failed = true};

    char *content = arena_alloc(scratch, size, 1);
    if (ZSTD_decompress(content, size, frame.data, frame.length) != size)
        return (GbCursor){.failed = true};
    return cursor_over((GbBytes){content, size});
}

GbCells *cells_decode(GbArena *arena, const GbStoredRollup *stored, const GbSegmentRef *segment,
                      GbBytes bytes)
{
    const GbRollup *rollup = &stored->rollup;
    GbArena *scratch = arena_create();
    GbCursor cursor = open_frame(scratch, bytes);
    GbCells *cells = cells_create(arena, rollup, stored->cell_count);

    decode_blocks(arena, &cursor, stored, segment, cells);
    for (size_t i = 0; i < rollup->dimensions.count; i++)
        decode_dimension(arena, &cursor, &cells->dimensions[i], cells->count);
    for (size_t i = 0; i < rollup->measures.count; i++)
        decode_measure(&cursor, rollup->measures.items[i], &cells->measures[i], cells->count);

    arena_destroy(scratch);
    return cursor_finished(&cursor) ? cells : NULL;
}
