#include "segment/location.h"

#include <inttypes.h>

#include "common/json_text.h"
#include "event/path.h"
#include "segment/schema.h"
#include "segment/sources.h"

typedef struct {
    GbBuffer *out;
    const GbSegmentIndex *index;
    const GbParquetColumn *named;
    bool *is_listed; /* for each chunk, in any block */
} Listing;

static void append_block(const Listing *listing, const GbLocatedBlock *block)
{
    GbBuffer *out = listing->out;
    const GbSegmentIndex *index = listing->index;
    const GbBlockEntry *entry = &index->blocks[block->number];
    bool *needed = ARENA_ARRAY(out->arena, bool, index->chunk_count);
    for (size_t i = 0; i < block->field_count; i++)
        sources_mark_chunks(index, entry, block->fields[i], needed);
    needed[GB_CHUNK_EVENT_ID] |= block->may_hide;

    json_begin_item(out);
    buffer_printf(out,
                  "{\"number\":%zu,\"rows\":%" PRIu32
                  ",\"all_match\":%s,\"may_hold_deleted\":%s,\"chunks\":[",
                  block->number, entry->info.row_count, json_boolean(block->all_match),
                  json_boolean(block->may_hide));

    for (size_t i = 0; i < index->chunk_count; i++) {
        if (!needed[i])
            continue;
        GbExtent extent = entry->chunks[i].extent;
        json_begin_item(out);
        buffer_printf(out, "[%zu,%" PRIu64 ",%" PRIu64 "]", i, extent.offset, extent.length);
        listing->is_listed[i] = true;
    }
    buffer_append_string(out, "]}");
}

/* A column that no block needs is not named, as the caller may have no right to know of it. */
static void append_column(const Listing *listing, size_t chunk, const char *kind,
                          const GbColumn *column)
{
    GbBuffer *out = listing->out;
    if (!listing->is_listed[chunk])
        return;

    json_begin_item(out);
    buffer_printf(out, "{\"number\":%zu,\"kind\":\"%s\",\"name\":", chunk, kind);
    json_append_string(out, bytes_of(listing->named[chunk].name));
    buffer_append_string(out, ",\"path\":");
    json_append_string(out, column->path);
    if (column->kind == GB_COLUMN_DOUBLE && chunk == column->chunk)
        buffer_printf(out, ",\"least_scale\":%d", column->least_scale);
    buffer_put_u8(out, '}');
}

static void append_own_column(const Listing *listing, size_t chunk, const char *kind,
                              const char *path)
{
    append_column(listing, chunk, kind, &(GbColumn){.path = bytes_of(path)});
}

static void append_columns(const Listing *listing)
{
    const GbSegmentIndex *index = listing->index;
    append_own_column(listing, GB_CHUNK_EVENT_TIME, "time", GB_PATH_EVENT_TIME);
    append_own_column(listing, GB_CHUNK_EVENT_ID, "integer", GB_PATH_EVENT_ID);
    append_own_column(listing, GB_CHUNK_INGEST_TIME, "time", GB_PATH_INGEST_TIME);

    for (size_t i = 0; i < index->column_count; i++) {
        const GbColumn *column = &index->columns[i];
        append_column(listing, column->chunk, schema_kind_name(column->kind), column);
        if (column->has_scales)
            append_column(listing, column->chunk + 1, "scale", column);
    }

    append_own_column(listing, layout_keys_chunk(index), "residual_keys", "");
    append_own_column(listing, layout_values_chunk(index), "residual_values", "");
}

void location_append_json(GbBuffer *out, const GbSegmentIndex *index, const GbLocatedBlock *blocks,
                          size_t count)
{
    Listing listing = {
        .out = out,
        .index = index,
        .named = schema_columns(out->arena, index),
        .is_listed = ARENA_ARRAY(out->arena, bool, index->chunk_count),
    };

    buffer_append_string(out, "\"row_groups\":[");
    for (size_t i = 0; i < count; i++)
        append_block(&listing, &blocks[i]);

    buffer_append_string(out, "],\"columns\":[");
    append_columns(&listing);
    buffer_put_u8(out, ']');
}
