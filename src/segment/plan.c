#include "segment/plan.h"

#include <stdlib.h>

#include "common/parallel.h"
#include "event/timestamp.h"
#include "segment/decimal.h"

enum {
    /* How many of a field's values are tried for whether they spell the event's time. */
    TIME_SAMPLE = 64,
};

typedef struct {
    const GbPivotField *field;
    bool is_decreed;
    size_t fitting; /* about how many of its values the column would hold */
    GbColumn column;
} Candidate;

typedef struct {
    const GbPivot *pivot;
    Candidate *candidates;
} Survey;

/* A few stray values may differ; they go to the residual. */
static bool spells_event_time(const GbPivot *pivot, const GbPivotField *field)
{
    size_t tried = GB_MIN(field->count, TIME_SAMPLE);
    size_t spelling = 0;
    for (size_t i = 0; i < tried; i++) {
        size_t leaf = i * field->count / tried;
        int64_t style = 0;
        spelling +=
            timestamp_style(field->values[leaf], pivot->rows[field->rows[leaf]].time, &style);
    }
    return spelling >= tried - (tried / 8);
}

static void choose_kind(Candidate *candidate)
{
    const GbPivotField *field = candidate->field;
    size_t types[GB_VALUE_TYPE_COUNT] = {0};
    size_t exact_integers = 0;
    for (size_t i = 0; i < field->count; i++) {
        GbValue value = field->values[i];
        types[value.type]++;
        exact_integers += value.type == GB_VALUE_INTEGER && value_integer_fits_double(value);
    }

    const size_t fitting[] = {
        [GB_COLUMN_INTEGER] = types[GB_VALUE_INTEGER],
        [GB_COLUMN_DOUBLE] = types[GB_VALUE_DECIMAL] + exact_integers,
        [GB_COLUMN_BOOLEAN] = types[GB_VALUE_BOOLEAN],
        [GB_COLUMN_STRING] = types[GB_VALUE_STRING],
        [GB_COLUMN_JSON] = types[GB_VALUE_ARRAY] + types[GB_VALUE_OBJECT],
    };
    for (size_t kind = 0; kind < COUNT_OF(fitting); kind++) {
        if (fitting[kind] > candidate->fitting) {
            candidate->fitting = fitting[kind];
            candidate->column.kind = (GbColumnKind)kind;
        }
    }
}

static bool has_scale(GbValue value)
{
    return value.type == GB_VALUE_INTEGER || value.type == GB_VALUE_DECIMAL;
}

static void choose_scales(const GbPivotField *field, GbColumn *column)
{
    column->least_scale = GB_MAX_SCALE;
    for (size_t i = 0; i < field->count; i++) {
        if (has_scale(field->values[i]))
            column->least_scale = GB_MIN(column->least_scale, field->values[i].scale);
    }

    for (size_t i = 0; i < field->count && !column->has_scales; i++) {
        GbValue value = field->values[i];
        column->has_scales = has_scale(value) && !decimal_is_implied(value, column->least_scale);
    }
}

static void survey_field(void *context, size_t index, size_t lane)
{
    (void)lane;
    const Survey *survey = context;
    Candidate *candidate = &survey->candidates[index];

    if (spells_event_time(survey->pivot, candidate->field)) {
        candidate->column.kind = GB_COLUMN_TIME_STYLE;
        candidate->fitting = candidate->field->count;
        return;
    }

    choose_kind(candidate);
    if (candidate->column.kind == GB_COLUMN_DOUBLE)
        choose_scales(candidate->field, &candidate->column);
}

static int compare_by_path(const void *a, const void *b)
{
    return GB_COMPARE(((const Candidate *)a)->field, ((const Candidate *)b)->field);
}

static size_t worth(const Candidate *candidate)
{
    return candidate->is_decreed && candidate->fitting > 0 ? SIZE_MAX : candidate->fitting;
}

static int compare_by_worth(const void *a, const void *b)
{
    int order = GB_COMPARE(worth(b), worth(a));
    return order ? order : compare_by_path(a, b);
}

/* Leaves the chosen ones first, in path order, and counts them. */
static size_t choose_candidates(Candidate *candidates, size_t count, size_t max_columns)
{
    qsort(candidates, count, sizeof(Candidate), compare_by_worth);
    count = GB_MIN(count, max_columns);
    while (count > 0 && candidates[count - 1].fitting == 0)
        count--;

    qsort(candidates, count, sizeof(Candidate), compare_by_path);
    return count;
}

static const GbColumnDecree *find_decree(const GbColumnPolicy *policy, GbBytes path)
{
    for (size_t i = 0; i < policy->decrees.count; i++) {
        if (bytes_equal(policy->decrees.items[i].path, path))
            return &policy->decrees.items[i];
    }
    return NULL;
}

GbSegmentPlan plan_segment(GbArena *arena, const GbPivot *pivot, const GbSegmentOptions *options)
{
    GbSegmentPlan plan = {
        .pivot = pivot,
        .options = options,
        .index = ARENA_NEW(arena, GbSegmentIndex),
        .field_columns = ARENA_UNSET_ARRAY(arena, size_t, pivot->field_count),
    };

    Survey survey = {pivot, ARENA_UNSET_ARRAY(arena, Candidate, pivot->field_count)};
    size_t count = 0;
    for (size_t i = 0; i < pivot->field_count; i++) {
        const GbPivotField *field = &pivot->fields[i];
        plan.field_columns[i] = GB_NO_COLUMN;

        const GbColumnDecree *decree = find_decree(&options->columns, field->path);
        double least = options->columns.min_share * (double)pivot->row_count;
        if (decree ? decree->is_column : (double)field->count >= least) {
            survey.candidates[count++] =
                (Candidate){field, .is_decreed = decree != NULL, .column.path = field->path};
        }
    }
    parallel_for(count, survey_field, &survey);
    count = choose_candidates(survey.candidates, count, options->columns.max_count);

    GbSegmentIndex *index = plan.index;
    index->column_count = count;
    index->columns = ARENA_UNSET_ARRAY(arena, GbColumn, count);
    plan.column_fields = ARENA_UNSET_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        index->columns[i] = survey.candidates[i].column;
        plan.column_fields[i] = (size_t)(survey.candidates[i].field - pivot->fields);
        plan.field_columns[plan.column_fields[i]] = i;
    }
    layout_number_chunks(index);

    index->block_count = pivot->block_count;
    index->blocks = ARENA_ARRAY(arena, GbBlockEntry, pivot->block_count);
    return plan;
}
