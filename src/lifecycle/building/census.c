#include "lifecycle/building/census.h"

#include "event/path.h"

typedef struct {
    GbKindTally tally;
    size_t row_count;
    /* For each depth and row, one more than the number of the object that it last counted for. */
    uint32_t *counted_for[GB_MAX_PATH_DEPTH];
} Census;

/* The fields inside an object follow one another, so one mark for each row and depth is enough. */
static void count_object(Census *census, GbBytes path, size_t depth, const GbPivotField *inner)
{
    if (!census->counted_for[depth])
        census->counted_for[depth] =
            ARENA_ARRAY(census->tally.paths.arena, uint32_t, census->row_count);

    uint32_t *marks = census->counted_for[depth];
    uint32_t object = tally_add_field(&census->tally, path);
    uint32_t count = 0;
    for (size_t i = 0; i < inner->count; i++) {
        count += marks[inner->rows[i]] != object + 1;
        marks[inner->rows[i]] = object + 1;
    }
    census->tally.fields.items[object].counts[GB_KIND_OBJECT] += count;
}

static void count_field(Census *census, const GbPivotField *field)
{
    uint32_t number = tally_add_field(&census->tally, field->path);
    uint32_t *counts = census->tally.fields.items[number].counts;
    for (size_t i = 0; i < field->count; i++)
        counts[value_kind(census->tally.paths.arena, field->values[i])]++;

    size_t depth = 0;
    for (size_t end = 1; end < field->path.length && depth < GB_MAX_PATH_DEPTH; end++) {
        if (field->path.data[end] == '/')
            count_object(census, (GbBytes){field->path.data, end}, depth++, field);
    }
}

GbKindTally census_kinds(GbArena *arena, const GbPivot *pivot)
{
    Census census = {.tally.paths.arena = arena, .row_count = pivot->row_count};
    for (size_t i = 0; i < pivot->field_count; i++)
        count_field(&census, &pivot->fields[i]);

    census.tally.event_count = pivot->row_count;
    return census.tally;
}

uint64_t census_memory(const GbPivot *pivot)
{
    GbEventSizes sizes = {.events = pivot->row_count, .paths = pivot->field_count};
    for (size_t number = 0; number < pivot->field_count; number++) {
        const GbPivotField *field = &pivot->fields[number];
        sizes.leaves += field->count;
        sizes.text_bytes += field->path.length;
        for (size_t i = 0; i < field->count; i++)
            sizes.text_bytes += value_has_text(field->values[i]) ? field->values[i].length : 0;
    }
    return events_memory(sizes);
}
