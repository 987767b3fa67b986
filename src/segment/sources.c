#include "segment/sources.h"

#include "event/path.h"
#include "segment/deep.h"
#include "segment/vector.h"

/* The first column that is not before the path. */
static size_t first_column_from(const GbSegmentIndex *index, GbBytes path)
{
    size_t low = 0;
    size_t high = index->column_count;
    while (low < high) {
        size_t middle = low + ((high - low) / 2);
        if (path_compare(index->columns[middle].path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

GbSources sources_find(const GbSegmentIndex *index, const GbBlockEntry *block, GbField field)
{
    GbSources sources = {.in_residual = chunk_has_values(block, layout_keys_chunk(index))};
    size_t next = first_column_from(index, field.path);

    if (next < index->column_count && bytes_equal(index->columns[next].path, field.path)) {
        uint8_t visible = GB_RESIDUAL_HAS_OTHER;
        if (reading_sees_nulls(field.reading))
            visible |= GB_RESIDUAL_HAS_NULL;
        sources.in_residual &= (block->residual_flags[next] & visible) != 0;

        if (chunk_has_values(block, index->columns[next].chunk))
            sources.column = &index->columns[next];
        next++;
    }

    sources.inner = index->columns + next;
    size_t end = reading_sees_objects(field.reading) ? index->column_count : 0;
    for (; next < end && path_is_inside(index->columns[next].path, field.path); next++)
        sources.inner_count++;
    return sources;
}

static void mark_column(const GbBlockEntry *block, const GbColumn *column, bool *needed)
{
    if (!chunk_has_values(block, column->chunk))
        return;

    needed[column->chunk] = true;
    if (column->has_scales && chunk_has_values(block, column->chunk + 1))
        needed[column->chunk + 1] = true;
    if (column->kind == GB_COLUMN_TIME_STYLE)
        needed[GB_CHUNK_EVENT_TIME] = true;
}

void sources_mark_chunks(const GbSegmentIndex *index, const GbBlockEntry *block, GbField field,
                         bool *needed)
{
    size_t chunk = 0;
    if (layout_find_fixed_chunk(field.path, &chunk)) {
        needed[chunk] = true;
        return;
    }

    GbSources sources = sources_find(index, block, deep_stored_field(field));
    if (sources.column)
        mark_column(block, sources.column, needed);
    for (size_t i = 0; i < sources.inner_count; i++)
        mark_column(block, &sources.inner[i], needed);
    if (sources.in_residual) {
        needed[layout_keys_chunk(index)] = true;
        needed[layout_values_chunk(index)] = true;
    }
}

void segment_list_chunks(GbArena *arena, const GbSegmentIndex *index, size_t block,
                         const GbField *fields, size_t field_count, GbCacheReadList *reads)
{
    const GbBlockEntry *entry = &index->blocks[block];
    bool *needed = ARENA_ARRAY(arena, bool, index->chunk_count);
    for (size_t i = 0; i < field_count; i++)
        sources_mark_chunks(index, entry, fields[i], needed);

    for (size_t i = 0; i < index->chunk_count; i++) {
        GbCacheRead read = {.key = index->key, .extent = entry->chunks[i].extent};
        if (needed[i])
            ARRAY_PUSH(arena, reads, read);
    }
}
