#include "event/pivot.h"

#include <assert.h>
#include <stdlib.h>

#include "event/path.h"

/* One of the GbEvents that the rows come from. Both arrays go by its own path numbers. */
typedef struct {
    const GbEvents *events;
    uint32_t *leaf_counts; /* among the rows */
    uint32_t *fields;
} Source;

typedef struct {
    GbArena *scratch;
    GbInternTable addresses; /* of each source's events */
    GB_ARRAY(Source) sources;
    uint32_t *row_sources;
} Builder;

static uint32_t find_source(Builder *builder, const GbEvents *events)
{
    uintptr_t address = (uintptr_t)events;
    uint32_t number =
        intern_add(&builder->addresses, (GbBytes){(const char *)&address, sizeof(address)});

    if (number == builder->sources.count) {
        size_t path_count = events->paths.strings.count;
        Source source = {
            .events = events,
            .leaf_counts = ARENA_ARRAY(builder->scratch, uint32_t, path_count),
            .fields = ARENA_ARRAY(builder->scratch, uint32_t, path_count),
        };
        ARRAY_PUSH(builder->scratch, &builder->sources, source);
    }
    return number;
}

static void count_leaves(Builder *builder, const GbPivot *pivot)
{
    uint32_t source = 0;
    for (size_t row = 0; row < pivot->row_count; row++) {
        const GbEvents *events = pivot->rows[row].events;
        if (row == 0 || events != pivot->rows[row - 1].events)
            source = find_source(builder, events);
        builder->row_sources[row] = source;

        uint32_t *counts = builder->sources.items[source].leaf_counts;
        const uint32_t *starts = &events->leaf_starts.items[pivot->rows[row].index];
        for (uint32_t leaf = starts[0], end = starts[1]; leaf < end; leaf++)
            counts[events->leaf_paths.items[leaf]]++;
    }
}

static int compare_fields(const void *a, const void *b)
{
    return path_compare(((const GbPivotField *)a)->path, ((const GbPivotField *)b)->path);
}

/* Makes the sorted fields, with room for their leaves, and points the sources' paths at them. */
static void create_fields(GbArena *arena, Builder *builder, GbPivot *pivot)
{
    GbInternTable paths = {.arena = builder->scratch, .borrows = true};
    GB_ARRAY(GbPivotField) fields = {0};

    for (size_t i = 0; i < builder->sources.count; i++) {
        const Source *source = &builder->sources.items[i];
        for (size_t path = 0; path < source->events->paths.strings.count; path++) {
            if (source->leaf_counts[path] == 0)
                continue;

            GbBytes text = source->events->paths.strings.items[path];
            source->fields[path] = intern_add(&paths, text);
            if (source->fields[path] >= fields.count)
                ARRAY_PUSH(arena, &fields, (GbPivotField){.path = text});
            fields.items[source->fields[path]].count += source->leaf_counts[path];
        }
    }
    if (fields.count == 0)
        return;

    qsort(fields.items, fields.count, sizeof(GbPivotField), compare_fields);
    uint32_t *places = ARENA_ARRAY(builder->scratch, uint32_t, fields.count);
    for (size_t i = 0; i < fields.count; i++) {
        GbPivotField *field = &fields.items[i];
        places[intern_find(&paths, field->path)] = (uint32_t)i;
        field->rows = ARENA_UNSET_ARRAY(arena, uint32_t, field->count);
        field->values = ARENA_UNSET_ARRAY(arena, GbValue, field->count);
        field->count = 0;
    }

    for (size_t i = 0; i < builder->sources.count; i++) {
        const Source *source = &builder->sources.items[i];
        for (size_t path = 0; path < source->events->paths.strings.count; path++)
            source->fields[path] = places[source->fields[path]];
    }
    pivot->fields = fields.items;
    pivot->field_count = fields.count;
}

static void fill_fields(const Builder *builder, GbPivot *pivot)
{
    for (size_t row = 0; row < pivot->row_count; row++) {
        assert(builder->sources.items);
        const Source *source = &builder->sources.items[builder->row_sources[row]];
        const GbEvents *events = source->events;
        const uint32_t *starts = &events->leaf_starts.items[pivot->rows[row].index];

        for (uint32_t leaf = starts[0], end = starts[1]; leaf < end; leaf++) {
            GbPivotField *field = &pivot->fields[source->fields[events->leaf_paths.items[leaf]]];
            size_t place = field->count++;
            field->rows[place] = (uint32_t)row;
            field->values[place] = events->leaf_values.items[leaf];
        }
    }
}

GbPivot *pivot_build(GbArena *arena, const GbEventRef *rows, const uint32_t *block_starts,
                     size_t block_count)
{
    GbPivot *pivot = ARENA_NEW(arena, GbPivot);
    *pivot = (GbPivot){
        .row_count = block_starts[block_count],
        .rows = rows,
        .block_count = block_count,
        .block_starts = block_starts,
    };

    GbArena *scratch = arena_create();
    Builder builder = {
        .scratch = scratch,
        .addresses = {.arena = scratch},
        .row_sources = ARENA_UNSET_ARRAY(scratch, uint32_t, pivot->row_count),
    };
    count_leaves(&builder, pivot);
    create_fields(arena, &builder, pivot);
    fill_fields(&builder, pivot);

    arena_destroy(scratch);
    return pivot;
}

/* How many of the field's leaves lie before the row. */
static size_t leaves_before(const GbPivotField *field, uint32_t row)
{
    size_t low = 0;
    size_t high = field->count;
    while (low < high) {
        size_t middle = low + ((high - low) / 2);
        if (field->rows[middle] < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

GbPivotField pivot_block_slice(const GbPivot *pivot, const GbPivotField *field, size_t block)
{
    size_t first = leaves_before(field, pivot->block_starts[block]);
    size_t end = leaves_before(field, pivot->block_starts[block + 1]);
    return (GbPivotField){field->path, end - first, field->rows + first, field->values + first};
}
