#include "segment/index.h"

#include <inttypes.h>

#include "event/path.h"
#include "segment/decimal.h"
#include "segment/layout.h"

#define INDEX_MAGIC "GBSI"

enum {
    /* The least that a chunk's entry takes, by which a damaged count is told before allocating. */
    MIN_CHUNK_ENTRY_BYTES = 11,
};

static void encode_column(GbBuffer *out, const GbColumn *column)
{
    buffer_put_sized(out, column->path);
    buffer_put_varint(out, column->kind);
    if (column->kind == GB_COLUMN_DOUBLE) {
        buffer_put_varint(out, column->least_scale);
        buffer_put_varint(out, column->has_scales);
    }
}

static void encode_block(GbBuffer *out, const GbSegmentIndex *index, const GbBlockEntry *block)
{
    buffer_put_varint(out, block->info.row_count);
    buffer_put_signed(out, block->info.min_time);
    buffer_put_signed(out, block->info.max_time);
    buffer_append(out, block->residual_flags, index->column_count);

    buffer_put_varint(out, block->chunks[0].extent.offset);
    for (size_t i = 0; i < index->chunk_count; i++) {
        const GbChunkEntry *chunk = &block->chunks[i];
        buffer_put_varint(out, chunk->extent.length);
        buffer_put_u64(out, chunk->extent.checksum);
        buffer_put_varint(out, chunk->shape.value_count);
        buffer_put_varint(out, chunk->shape.page_rows);
    }
}

void segment_index_encode(GbBuffer *out, const GbSegmentIndex *index)
{
    buffer_append_string(out, INDEX_MAGIC);
    buffer_put_varint(out, GB_SEGMENT_FORMAT);

    buffer_put_varint(out, index->column_count);
    for (size_t i = 0; i < index->column_count; i++)
        encode_column(out, &index->columns[i]);

    buffer_put_varint(out, index->block_count);
    for (size_t i = 0; i < index->block_count; i++)
        encode_block(out, index, &index->blocks[i]);
}

static GbColumn decode_column(GbArena *arena, GbCursor *cursor)
{
    GbColumn column = {.path = arena_copy(arena, cursor_sized(cursor))};
    column.kind = (GbColumnKind)cursor_below(cursor, GB_COLUMN_KIND_COUNT);
    if (column.kind == GB_COLUMN_DOUBLE) {
        column.least_scale = (uint8_t)cursor_below(cursor, GB_MAX_SCALE + 1);
        column.has_scales = cursor_below(cursor, 2);
    }
    return column;
}

static void decode_columns(GbArena *arena, GbCursor *cursor, GbSegmentIndex *index)
{
    index->column_count = cursor_count(cursor);
    index->columns = ARENA_ARRAY(arena, GbColumn, index->column_count);

    GbBytes previous = bytes_of("");
    for (size_t i = 0; i < index->column_count && !cursor->failed; i++) {
        index->columns[i] = decode_column(arena, cursor);
        if (path_compare(previous, index->columns[i].path) >= 0)
            cursor_fail(cursor);
        previous = index->columns[i].path;
    }
    layout_number_chunks(index);
}

static GbChunkEntry decode_chunk(GbCursor *cursor, GbChunkShape shape, uint64_t offset)
{
    GbChunkEntry chunk = {.extent.offset = offset, .shape = shape};
    chunk.extent.length = cursor_below(cursor, UINT32_MAX);
    chunk.extent.checksum = cursor_u64(cursor);
    chunk.shape.value_count = (uint32_t)cursor_below(cursor, INT32_MAX);
    chunk.shape.page_rows = (uint32_t)cursor_below(cursor, (uint64_t)shape.row_count + 1);

    if (chunk.shape.page_rows == 0)
        cursor_fail(cursor);
    return chunk;
}

static GbBlockEntry decode_block(GbArena *arena, GbCursor *cursor, const GbSegmentIndex *index,
                                 const GbChunkShape *shapes)
{
    GbBlockEntry block = {
        .chunks = ARENA_UNSET_ARRAY(arena, GbChunkEntry, index->chunk_count),
        .residual_flags = ARENA_UNSET_ARRAY(arena, uint8_t, index->column_count),
    };
    block.info.row_count = (uint32_t)cursor_below(cursor, GB_MAX_BLOCK_ROWS + 1);
    block.info.min_time = cursor_signed(cursor);
    block.info.max_time = cursor_signed(cursor);
    for (size_t i = 0; i < index->column_count; i++)
        block.residual_flags[i] = cursor_u8(cursor);

    uint64_t offset = cursor_varint(cursor);
    for (size_t i = 0; i < index->chunk_count; i++) {
        GbChunkShape shape = shapes[i];
        shape.row_count = block.info.row_count;
        block.chunks[i] = decode_chunk(cursor, shape, offset);
        offset += block.chunks[i].extent.length;
    }
    return block;
}

static void decode_blocks(GbArena *arena, GbCursor *cursor, GbSegmentIndex *index)
{
    const GbChunkShape *shapes = layout_chunk_shapes(arena, index);
    size_t most = cursor->left / (index->chunk_count * MIN_CHUNK_ENTRY_BYTES);

    index->block_count = cursor_below(cursor, most + 1);
    index->blocks = ARENA_ARRAY(arena, GbBlockEntry, index->block_count);
    for (size_t i = 0; i < index->block_count && !cursor->failed; i++)
        index->blocks[i] = decode_block(arena, cursor, index, shapes);
}

GbSegmentIndex *segment_index_decode(GbArena *arena, const char *key, GbBytes bytes, GbError *error)
{
    GbCursor cursor = cursor_over(bytes);
    if (!bytes_equal(cursor_take(&cursor, strlen(INDEX_MAGIC)), bytes_of(INDEX_MAGIC)))
        cursor_fail(&cursor);

    uint64_t format = cursor_varint(&cursor);
    if (format > GB_SEGMENT_FORMAT) {
        error_fill(error, GB_ERROR_UNSUPPORTED,
                   "segment %s has format %" PRIu64 ", and this build reads up to %d", key, format,
                   GB_SEGMENT_FORMAT);
        error_fill_hint(error, "Upgrade PolyGobble.");
        return NULL;
    }

    GbSegmentIndex *index = ARENA_NEW(arena, GbSegmentIndex);
    index->key = arena_strdup(arena, key);
    decode_columns(arena, &cursor, index);
    decode_blocks(arena, &cursor, index);

    if (format == 0 || !cursor_finished(&cursor)) {
        error_fill(error, GB_ERROR_CORRUPT, "the index of segment %s is damaged", key);
        return NULL;
    }
    return index;
}

size_t segment_block_count(const GbSegmentIndex *index)
{
    return index->block_count;
}

GbBlockInfo segment_block_info(const GbSegmentIndex *index, size_t block)
{
    return index->blocks[block].info;
}
