#include "segment/shred.h"

#include "event/timestamp.h"
#include "segment/decimal.h"

enum {
    PREFETCH_DISTANCE = 16,
};

/* A field's texts lie scattered among their events, so it pays to ask for several at once. */
static void prefetch_text(const GbPivotField *leaves, size_t leaf)
{
    if (leaf < leaves->count && value_has_text(leaves->values[leaf]))
        __builtin_prefetch(leaves->values[leaf].text);
}

/* A chunk being filled. Until it is finished, starts[i + 1] counts the values of row i. */
typedef struct {
    GbChunkContent content;
    uint32_t *starts;
} Filling;

static GbChunkContent empty_content(GbArena *arena, const GbSegmentPlan *plan, size_t block,
                                    GbParquetType type, size_t capacity)
{
    const uint32_t *block_starts = plan->pivot->block_starts;
    return (GbChunkContent){
        .row_count = block_starts[block + 1] - block_starts[block],
        .values.type = type,
        .values.numbers = arena_alloc(arena, capacity, parquet_value_size(type)),
        .compression_level = plan->options->compression_level,
    };
}

GbChunkContent shred_fixed(GbArena *arena, const GbSegmentPlan *plan, size_t block, size_t chunk)
{
    const uint32_t *block_starts = plan->pivot->block_starts;
    const GbEventRef *rows = plan->pivot->rows + block_starts[block];
    size_t count = block_starts[block + 1] - block_starts[block];

    GbChunkContent content = empty_content(arena, plan, block, GB_PARQUET_INT64, count);
    content.repetition = GB_PARQUET_REQUIRED;
    content.values.count = count;
    for (size_t i = 0; i < count; i++) {
        if (chunk == GB_CHUNK_EVENT_TIME)
            content.values.numbers[i] = rows[i].time;
        else
            content.values.numbers[i] =
                chunk == GB_CHUNK_EVENT_ID ? rows[i].id : rows[i].ingest_time;
    }
    return content;
}

static Filling begin_filling(GbArena *arena, const GbSegmentPlan *plan, size_t block,
                             GbParquetType type, size_t capacity)
{
    Filling filling = {.content = empty_content(arena, plan, block, type, capacity)};
    filling.starts = ARENA_ARRAY(arena, uint32_t, filling.content.row_count + 1);
    return filling;
}

static void add_up_counts(uint32_t *starts, size_t row_count)
{
    for (size_t row = 0; row < row_count; row++)
        starts[row + 1] += starts[row];
}

static GbChunkContent finish_optional(Filling *filling)
{
    GbChunkContent content = filling->content;
    content.repetition = GB_PARQUET_OPTIONAL;
    if (content.values.count < content.row_count) {
        add_up_counts(filling->starts, content.row_count);
        content.starts = filling->starts;
    }
    return content;
}

static void keep_value(Filling *filling, size_t row)
{
    filling->content.values.count++;
    filling->starts[row + 1] = 1;
}

/* Sets the value after the last of `values`, if the column can hold it. */
static inline bool convert(GbArena *arena, GbColumnKind kind, GbValue value,
                           const GbEventRef *event, GbParquetValues *values)
{
    double real = 0;

    switch (kind) {
    case GB_COLUMN_INTEGER:
    case GB_COLUMN_BOOLEAN:
        values->numbers[values->count] = value.integer;
        return value.type == (kind == GB_COLUMN_INTEGER ? GB_VALUE_INTEGER : GB_VALUE_BOOLEAN);
    case GB_COLUMN_DOUBLE:
        if (!decimal_to_double(arena, value, &real))
            return false;
        values->numbers[values->count] = parquet_double_bits(real);
        return true;
    case GB_COLUMN_STRING:
        values->texts[values->count] = value_text(value);
        return value.type == GB_VALUE_STRING;
    case GB_COLUMN_JSON:
        values->texts[values->count] = value_text(value);
        return value.type == GB_VALUE_ARRAY || value.type == GB_VALUE_OBJECT;
    case GB_COLUMN_TIME_STYLE:
        return timestamp_style(value, event->time, &values->numbers[values->count]);
    case GB_COLUMN_KIND_COUNT:
        break;
    }
    return false;
}

static void add_misfit(GbArena *arena, GbPivotField *misfits, const GbPivotField *leaves,
                       size_t leaf)
{
    if (misfits->count == 0) {
        misfits->rows = ARENA_UNSET_ARRAY(arena, uint32_t, leaves->count - leaf);
        misfits->values = ARENA_UNSET_ARRAY(arena, GbValue, leaves->count - leaf);
    }
    misfits->rows[misfits->count] = leaves->rows[leaf];
    misfits->values[misfits->count] = leaves->values[leaf];
    misfits->count++;
}

GbShreddedColumn shred_column(GbArena *arena, const GbSegmentPlan *plan, size_t block,
                              size_t column, GbArena *misfit_arena, GbPivotField *misfits)
{
    const GbPivot *pivot = plan->pivot;
    const GbColumn *layout = &plan->index->columns[column];
    GbPivotField leaves =
        pivot_block_slice(pivot, &pivot->fields[plan->column_fields[column]], block);
    *misfits = (GbPivotField){.path = leaves.path};

    Filling values =
        begin_filling(arena, plan, block, layout_column_type(layout->kind), leaves.count);
    Filling scales = {0};
    if (layout->has_scales)
        scales = begin_filling(arena, plan, block, GB_PARQUET_INT64, leaves.count);

    uint32_t first_row = pivot->block_starts[block];
    for (size_t i = 0; i < leaves.count; i++) {
        GbValue value = leaves.values[i];
        uint32_t row = leaves.rows[i];
        prefetch_text(&leaves, i + PREFETCH_DISTANCE);
        if (!convert(arena, layout->kind, value, &pivot->rows[row], &values.content.values)) {
            add_misfit(misfit_arena, misfits, &leaves, i);
            continue;
        }
        keep_value(&values, row - first_row);

        if (scales.starts && !decimal_is_implied(value, layout->least_scale)) {
            scales.content.values.numbers[scales.content.values.count] = value.scale;
            keep_value(&scales, row - first_row);
        }
    }
    return (GbShreddedColumn){finish_optional(&values), finish_optional(&scales)};
}

/* The canonical text of the values, which it puts side by side in one buffer. */
static void spell_values(GbArena *arena, GbValue *values, GbParquetValues json)
{
    GbBuffer text = {.arena = arena};
    for (size_t i = 0; i < json.count; i++) {
        prefetch_text(&(GbPivotField){.count = json.count, .values = values},
                      i + PREFETCH_DISTANCE);
        size_t start = text.length;
        value_append_json(&text, values[i]);
        json.texts[i].length = text.length - start;
    }

    size_t start = 0;
    for (size_t i = 0; i < json.count; i++) {
        json.texts[i].data = text.data + start;
        start += json.texts[i].length;
    }
}

GbShreddedResidual shred_residual(GbArena *arena, const GbSegmentPlan *plan, size_t block,
                                  const GbPivotField *leaves)
{
    const GbPivot *pivot = plan->pivot;
    uint32_t first_row = pivot->block_starts[block];
    size_t row_count = pivot->block_starts[block + 1] - first_row;

    uint32_t *starts = ARENA_ARRAY(arena, uint32_t, row_count + 1);
    for (const GbPivotField *field = leaves; field != leaves + pivot->field_count; field++) {
        for (size_t i = 0; i < field->count; i++)
            starts[field->rows[i] - first_row + 1]++;
    }
    add_up_counts(starts, row_count);

    size_t count = starts[row_count];
    GbChunkContent keys = empty_content(arena, plan, block, GB_PARQUET_BYTE_ARRAY, count);
    keys.repetition = GB_PARQUET_REPEATED;
    keys.starts = starts;
    keys.values.count = count;

    GbValue *values = ARENA_UNSET_ARRAY(arena, GbValue, count);
    uint32_t *filled = ARENA_ARRAY(arena, uint32_t, row_count);
    for (const GbPivotField *field = leaves; field != leaves + pivot->field_count; field++) {
        for (size_t i = 0; i < field->count; i++) {
            size_t row = field->rows[i] - first_row;
            size_t place = starts[row] + filled[row]++;
            keys.values.texts[place] = field->path;
            values[place] = field->values[i];
        }
    }

    GbShreddedResidual residual = {keys, keys};
    residual.keys.needs_dictionary = true;
    residual.values.values.texts = ARENA_UNSET_ARRAY(arena, GbBytes, count);
    spell_values(arena, values, residual.values.values);
    return residual;
}
