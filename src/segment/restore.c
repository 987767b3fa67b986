#include "segment/restore.h"

#include "segment/column.h"
#include "segment/residual.h"
#include "segment/sources.h"

typedef struct {
    uint32_t path; /* its number in the events */
    GbValueVector values;
} Column;

typedef struct {
    GbRowGroup group;
    GbRows rows;
    GbEvents *events;
    GB_ARRAY(Column) columns;
    GbFoundLeaves residual;
    size_t leaf_count;
} Restoring;

static bool point_at_chunks(GbRowGroup *group, GbBytes object, GbError *error)
{
    for (size_t chunk = 0; chunk < group->index->chunk_count; chunk++) {
        GbExtent extent = group->entry->chunks[chunk].extent;
        GbCursor cursor = cursor_over(object);
        cursor_take(&cursor, extent.offset);
        group->fetched[chunk] = cursor_take(&cursor, extent.length);
        if (cursor.failed)
            return row_group_damaged(group, chunk, error);
    }
    return true;
}

static bool read_leaves(Restoring *restoring, GbError *error)
{
    GbRowGroup *group = &restoring->group;
    for (size_t i = 0; i < group->index->column_count; i++) {
        const GbColumn *stored = &group->index->columns[i];
        if (!chunk_has_values(group->entry, stored->chunk))
            continue;

        Column column = {.path = intern_add(&restoring->events->paths, stored->path)};
        if (!column_read_values(group, stored, restoring->rows, &column.values, error))
            return false;
        ARRAY_PUSH(group->arena, &restoring->columns, column);
        restoring->leaf_count += group->entry->chunks[stored->chunk].shape.value_count;
    }

    GbField whole_event = {bytes_of(""), GB_READ_PATH_JSON};
    if (chunk_has_values(group->entry, layout_keys_chunk(group->index)) &&
        !residual_find(group, whole_event, restoring->rows, &restoring->residual, error))
        return false;
    restoring->leaf_count += restoring->residual.count;
    return true;
}

static void add_leaves(Restoring *restoring, size_t row, size_t *next_in_residual)
{
    GbEvents *events = restoring->events;
    for (size_t i = 0; i < restoring->columns.count; i++) {
        const Column *column = &restoring->columns.items[i];
        GbValue value = values_at(&column->values, row);
        if (value.type != GB_VALUE_ABSENT)
            events_add_leaf(events, column->path, value);
    }

    const GbFoundLeaves *residual = &restoring->residual;
    size_t next = *next_in_residual;
    for (; next < residual->count && residual->positions[next] == row; next++) {
        GbLeaf leaf = residual->leaves[next];
        events_add_leaf(events, intern_add(&events->paths, leaf.path), leaf.value);
    }
    *next_in_residual = next;
}

/* Moves the texts out of the decoded pages, to lie end to end in the events' own arena. */
static void keep_texts(GbEvents *events)
{
    GbValue *values = events->leaf_values.items;
    size_t total = 0;
    for (size_t i = 0; i < events->leaf_values.count; i++)
        total += value_has_text(values[i]) ? values[i].length : 0;

    char *next = arena_alloc(events->arena, total, 1);
    for (size_t i = 0; i < events->leaf_values.count; i++) {
        if (!value_has_text(values[i]))
            continue;
        if (values[i].length > 0)
            memcpy(next, values[i].text, values[i].length);
        values[i].text = next;
        next += values[i].length;
    }
}

static int64_t integer_at(const GbVector *vector, size_t row)
{
    return vector->integers[vector->codes ? vector->codes[row] : row];
}

static bool make_events(Restoring *restoring, GbEventRef *rows, GbError *error)
{
    GbVector fixed[GB_FIXED_CHUNK_COUNT];
    for (size_t chunk = 0; chunk < GB_FIXED_CHUNK_COUNT; chunk++) {
        if (!row_group_select(&restoring->group, chunk, restoring->rows, &fixed[chunk], error))
            return false;
    }

    GbEvents *events = restoring->events;
    ARRAY_RESERVE(events->arena, &events->times, restoring->rows.count);
    ARRAY_RESERVE(events->arena, &events->leaf_starts, restoring->rows.count);
    ARRAY_RESERVE(events->arena, &events->leaf_paths, restoring->leaf_count);
    ARRAY_RESERVE(events->arena, &events->leaf_values, restoring->leaf_count);

    size_t next_in_residual = 0;
    for (uint32_t row = 0; row < restoring->rows.count; row++) {
        rows[row] = (GbEventRef){
            .time = integer_at(&fixed[GB_CHUNK_EVENT_TIME], row),
            .id = integer_at(&fixed[GB_CHUNK_EVENT_ID], row),
            .ingest_time = integer_at(&fixed[GB_CHUNK_INGEST_TIME], row),
            .events = events,
            .index = row,
        };
        add_leaves(restoring, row, &next_in_residual);
        events_finish_event(events, rows[row].time);
    }
    keep_texts(events);
    return true;
}

bool segment_restore_block(GbArena *arena, const GbSegmentIndex *index, size_t block,
                           GbBytes object, GbEventRef *rows, GbError *error)
{
    GbArena *scratch = arena_create();
    Restoring restoring = {
        .group = row_group_open(scratch, index, block, NULL, NULL),
        .rows.count = index->blocks[block].info.row_count,
        .events = events_create(arena),
    };
    restoring.group.results = scratch;

    bool restored = point_at_chunks(&restoring.group, object, error) &&
                    read_leaves(&restoring, error) && make_events(&restoring, rows, error);
    arena_destroy(scratch);
    return restored;
}
