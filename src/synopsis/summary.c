#include "synopsis/summary.h"

#include <stdlib.h>

#include "synopsis/kinds/dictionary.h"
#include "synopsis/kinds/sparse.h"

typedef struct {
    GbArena *arena;
    const GbSegmentRef *segment;
    unsigned helpers;
} Judge;

typedef struct {
    GbType type;
    GbDatum value;
    uint64_t rows;
} Counted;

bool paths_include(const GbPathList *paths, GbBytes path)
{
    for (size_t i = 0; i < paths->count; i++) {
        if (bytes_equal(paths->items[i], path))
            return true;
    }
    return false;
}

static void want_path(GbArena *arena, GbPathList *paths, GbBytes path)
{
    if (!paths_include(paths, path))
        ARRAY_PUSH(arena, paths, path);
}

GbPathList summary_paths_wanted(GbArena *arena, const GbQuery *query)
{
    /* What is only returned gains nothing from a summary, but what is aggregated may. */
    GbFieldList fields = {0};
    if (query->aggregates)
        fields = query_fields(arena, query);
    else
        expr_collect_fields(arena, query->filter, &fields);

    GbPathList paths = {0};
    if (query->aggregates)
        want_path(arena, &paths, bytes_of(GB_PATH_ROLLUPS));
    for (size_t i = 0; i < fields.count; i++) {
        GbBytes path = fields.items[i].path;
        if (path.length > 0)
            want_path(arena, &paths, path);
        if (bytes_start_with(path, bytes_of("/")))
            want_path(arena, &paths, bytes_of(GB_PATH_SPARSE));
    }
    return paths;
}

GbVerdict verdict_of(GbTruths truths)
{
    if (truths == GB_TRUE)
        return GB_MATCH_ALL;
    return truths & GB_TRUE ? GB_MATCH_SOME : GB_MATCH_NONE;
}

static GbTruths judge_atom(void *context, const GbExpr *atom)
{
    Judge *judge = context;
    GbSummary summary;
    summary_open(judge->segment, atom_field(atom)->path, &summary);
    return summary_judge(judge->arena, &summary, atom, &judge->helpers);
}

GbVerdict summary_verdict(GbArena *arena, const GbSegmentRef *segment, const GbExpr *filter)
{
    return verdict_of(predicate_truths(filter, judge_atom, &(Judge){arena, segment, 0}));
}

bool summary_rules_out(GbArena *arena, const GbSegmentRef *segment, const GbExpr *filter,
                       GbSynopsisEffect *effects)
{
    Judge judge = {arena, segment, 0};
    if (verdict_of(predicate_truths(filter, judge_atom, &judge)) != GB_MATCH_NONE)
        return false;

    for (GbKindNumber kind = 0; kind < GB_KIND_COUNT; kind++)
        effects[kind].segments_removed += (judge.helpers >> kind) & 1;
    return true;
}

bool summary_is_usable(const GbSegmentRef *segment, GbBytes path)
{
    GbSummary summary;
    return summary_open(segment, path, &summary);
}

static int compare_counted(const void *left, const void *right)
{
    const Counted *a = left;
    const Counted *b = right;
    if (a->value.is_null || b->value.is_null)
        return GB_COMPARE(a->value.is_null, b->value.is_null);
    if (a->type == GB_TYPE_JSON)
        return bytes_compare(a->value.text, b->value.text);
    return datum_compare(a->type, a->value, b->value);
}

/* A reading can make different stored values equal, such as 200 and "200". */
static void merge_equal_values(GbArena *arena, GbType type, GbValueCounts *counts)
{
    size_t count = counts->count;
    Counted *sorted = ARENA_UNSET_ARRAY(arena, Counted, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (Counted){type, counts->values[i], counts->rows[i]};
    qsort(sorted, count, sizeof(*sorted), compare_counted);

    counts->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && compare_counted(&sorted[i - 1], &sorted[i]) == 0) {
            counts->rows[counts->count - 1] += sorted[i].rows;
            continue;
        }
        counts->values[counts->count] = sorted[i].value;
        counts->rows[counts->count++] = sorted[i].rows;
    }
}

bool summary_value_counts(GbArena *arena, const GbSegmentRef *segment, GbField field,
                          GbValueCounts *counts)
{
    GbSummary summary;
    summary_open(segment, field.path, &summary);

    if (sparse_lacks(&summary, field.path)) {
        *counts = (GbValueCounts){1, ARENA_NEW(arena, GbDatum), ARENA_NEW(arena, uint64_t)};
        counts->values[0] = value_read(arena, (GbValue){0}, field.reading);
        counts->rows[0] = segment->row_count;
        return true;
    }
    if (!dictionary_read(arena, &summary, field.reading, counts))
        return false;

    merge_equal_values(arena, reading_type(field.reading), counts);
    return true;
}
