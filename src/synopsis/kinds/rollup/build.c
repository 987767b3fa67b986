/* Grouping a segment's rows into cells. A rollup that cannot be small and exact is left out. */
#include <math.h>

#include "common/clock.h"
#include "common/limits.h"
#include "event/path.h"
#include "synopsis/kind.h"
#include "synopsis/kinds/rollup/cells.h"

/* Of one dimension's distinct values. */
#define MAX_VALUE_BYTES GB_MIB

enum {
    /* With fewer rows in a cell, reading the rows themselves is about as fast. */
    LEAST_ROWS_PER_CELL = 8,
    /* So many cells are cheap however few the rows. */
    FREE_CELLS = 256,
};

/* What the rows of a cell have in common. */
typedef struct {
    int64_t bucket;
    uint64_t null_measures; /* a bit for each */
    uint32_t codes[GB_MAX_ROLLUP_FIELDS];
} CellKey;

typedef struct {
    GbArena *arena;
    const GbPivot *pivot;
    const GbRollup *rollup;
    size_t capacity;
    GbCells *cells;
    uint32_t *row_codes[GB_MAX_ROLLUP_FIELDS];
    GbPivotField unread[GB_MAX_ROLLUP_FIELDS]; /* of each measure's leaves */
} Builder;

static GbPivotField find_leaves(const GbPivot *pivot, GbBytes path)
{
    for (size_t i = 0; i < pivot->field_count; i++) {
        if (bytes_equal(pivot->fields[i].path, path))
            return pivot->fields[i];
    }
    return (GbPivotField){.path = path};
}

/* No leaf holds the text of such an object. */
static bool holds_objects(const GbPivot *pivot, GbBytes path)
{
    for (size_t i = 0; i < pivot->field_count; i++) {
        if (path_is_inside(pivot->fields[i].path, path))
            return true;
    }
    return false;
}

/* Code 0 is absence. */
static bool code_dimension(Builder *builder, size_t number)
{
    GbArena *arena = builder->arena;
    GbBytes path = builder->rollup->dimensions.items[number];
    GbPivotField leaves = find_leaves(builder->pivot, path);
    GbCellDimension *dimension = &builder->cells->dimensions[number];
    uint32_t *codes = ARENA_ARRAY(arena, uint32_t, builder->pivot->row_count);
    builder->row_codes[number] = codes;
    ARRAY_PUSH(arena, &dimension->values, (GbValue){0});

    GbInternTable seen = {.arena = arena};
    GbBuffer json = {.arena = arena};
    size_t bytes = 0;
    for (size_t i = 0; i < leaves.count && bytes <= MAX_VALUE_BYTES; i++) {
        json.length = 0;
        value_append_json(&json, leaves.values[i]);
        uint32_t code = 1 + intern_add(&seen, buffer_bytes(&json));
        codes[leaves.rows[i]] = code;
        if (code == dimension->values.count) {
            ARRAY_PUSH(arena, &dimension->values, leaves.values[i]);
            bytes += json.length;
        }
    }
    return bytes <= MAX_VALUE_BYTES && !holds_objects(builder->pivot, path);
}

/* Rows are asked for in order. */
static GbDatum next_measure(Builder *builder, size_t number, uint32_t row)
{
    GbPivotField *unread = &builder->unread[number];
    if (unread->count == 0 || unread->rows[0] != row)
        return (GbDatum){.is_null = true};

    unread->count--;
    unread->rows++;
    return value_read(builder->arena, *unread->values++,
                      builder->rollup->measures.items[number].reading);
}

static void start_cell(Builder *builder, const CellKey *key, const GbDatum *values)
{
    GbCells *cells = builder->cells;
    size_t cell = cells->count++;
    cells->buckets[cell] = key->bucket;
    cells->rows[cell] = 1;
    for (size_t i = 0; i < builder->rollup->dimensions.count; i++)
        cells->dimensions[i].codes[cell] = key->codes[i];

    for (size_t i = 0; i < builder->rollup->measures.count; i++) {
        GbCellMeasure *measure = &cells->measures[i];
        measure->nulls[cell] = values[i].is_null;
        for (size_t figure = 0; figure < GB_CELL_FIGURE_COUNT; figure++)
            measure->figures[figure][cell].integer = values[i].is_null ? 0 : values[i].integer;
    }
}

/* False if the total overflows. */
static bool add_value(GbCellMeasure *measure, size_t cell, GbReading reading, GbDatum value)
{
    GbCellNumber *total = &measure->figures[GB_CELL_TOTAL][cell];
    GbCellNumber *least = &measure->figures[GB_CELL_LEAST][cell];
    GbCellNumber *greatest = &measure->figures[GB_CELL_GREATEST][cell];

    if (reading == GB_READ_DOUBLE) {
        least->real = GB_MIN(least->real, value.real);
        greatest->real = GB_MAX(greatest->real, value.real);
        total->real += value.real;
        return isfinite(total->real);
    }
    least->integer = GB_MIN(least->integer, value.integer);
    greatest->integer = GB_MAX(greatest->integer, value.integer);
    return !__builtin_add_overflow(total->integer, value.integer, &total->integer);
}

static bool add_to_cell(Builder *builder, size_t cell, const GbDatum *values)
{
    const GbFieldList *measures = &builder->rollup->measures;
    builder->cells->rows[cell]++;
    for (size_t i = 0; i < measures->count; i++) {
        if (!values[i].is_null &&
            !add_value(&builder->cells->measures[i], cell, measures->items[i].reading, values[i]))
            return false;
    }
    return true;
}

static bool add_row(Builder *builder, GbInternTable *keys, GbCellBlock *block, uint32_t row)
{
    const GbRollup *rollup = builder->rollup;
    int64_t time = builder->pivot->rows[row].time;
    block->times.first = GB_MIN(block->times.first, time);
    block->times.last = GB_MAX(block->times.last, time);

    CellKey key = {.bucket = rollup->grain ? floor_divide(time, rollup->grain) : 0};
    for (size_t i = 0; i < rollup->dimensions.count; i++)
        key.codes[i] = builder->row_codes[i][row];

    GbDatum values[GB_MAX_ROLLUP_FIELDS] = {0};
    for (size_t i = 0; i < rollup->measures.count; i++) {
        values[i] = next_measure(builder, i, row);
        key.null_measures |= (uint64_t)values[i].is_null << i;
    }

    size_t place = intern_add(keys, (GbBytes){(const char *)&key, sizeof(key)});
    if (place < block->cell_count)
        return add_to_cell(builder, block->first_cell + place, values);
    if (builder->cells->count == builder->capacity)
        return false;

    start_cell(builder, &key, values);
    block->cell_count++;
    return true;
}

static bool add_block(Builder *builder, size_t number)
{
    const uint32_t *starts = &builder->pivot->block_starts[number];
    GbCellBlock block = {.first_cell = builder->cells->count, .times = {INT64_MAX, INT64_MIN}};
    GbInternTable keys = {.arena = arena_create()};

    uint32_t row = starts[0];
    while (row < starts[1] && add_row(builder, &keys, &block, row))
        row++;

    arena_destroy(keys.arena);
    ARRAY_PUSH(builder->arena, &builder->cells->blocks, block);
    return row == starts[1];
}

static const GbCells *group_rows(GbArena *arena, const GbPivot *pivot, const GbRollup *rollup)
{
    size_t capacity = GB_MAX(pivot->row_count / LEAST_ROWS_PER_CELL, FREE_CELLS);
    Builder builder = {
        .arena = arena,
        .pivot = pivot,
        .rollup = rollup,
        .capacity = capacity,
        .cells = cells_create(arena, rollup, capacity),
    };

    for (size_t i = 0; i < rollup->measures.count; i++)
        builder.unread[i] = find_leaves(pivot, rollup->measures.items[i].path);
    for (size_t i = 0; i < rollup->dimensions.count; i++) {
        if (!code_dimension(&builder, i))
            return NULL;
    }
    for (size_t block = 0; block < pivot->block_count; block++) {
        if (!add_block(&builder, block))
            return NULL;
    }
    return builder.cells;
}

static bool build(const GbFieldBuild *field, GbBuffer *section)
{
    const GbRollups *rollups = &field->policy->rollups;
    for (size_t i = 0; i < rollups->count; i++) {
        arena_reset(field->arena);
        const GbRollup *rollup = &rollups->items[i];
        const GbCells *cells = group_rows(field->arena, field->pivot, rollup);
        if (!cells)
            continue;

        size_t start = field->object->length;
        cells_encode(field->object, field->arena, rollup, cells);
        GbStoredRollup stored = {*rollup, cells->count, extent_since(field->object, start)};
        rollup_encode(section, &stored);
    }
    return section->length > 0;
}

const GbSynopsisKind rollup_kind = {.name = "rollup", .tag = 'u', .build = build};
