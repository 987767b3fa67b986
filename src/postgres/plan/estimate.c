#include "postgres/plan/estimate.h"

#include <optimizer/optimizer.h>
#include <utils/selfuncs.h>
#include <utils/snapmgr.h>

#include "common/clock.h"
#include "event/path.h"
#include "partition/partition.h"

enum {
    SAMPLE_SEGMENTS = 4,
    /* The newest so many stand for all when a query has no span of time. */
    LISTED_SEGMENTS = 32,
    TYPICAL_BLOCK_ROWS = 16384,
    BLIND_ROWS = 1000000,
};

typedef struct {
    const GbExpr *expr;
    bool is_known; /* it has no placeholder for a value */
} Guess;

static Guess guess(const GbEstimate *estimate, Expr *expr, GbNeed need)
{
    GbTranslator translator = estimate->translator;
    const GbExpr *translated = translate_as(&translator, expr, need);
    return (Guess){translated, translated && !translator.met_unknown};
}

static bool is_all_time(GbTimeSpan span)
{
    return span.first == PG_INT64_MIN && span.last == PG_INT64_MAX;
}

static const GbExpr *known_filter(const GbEstimate *estimate, List *conditions)
{
    GbExprList known = {0};
    foreach_ptr (Expr, condition, conditions) {
        Guess implied = guess(estimate, condition, GB_NEED_IMPLIED);
        if (implied.is_known)
            ARRAY_PUSH(estimate->translator.arena, &known, implied.expr);
    }
    return conjunction(estimate->translator.arena, known);
}

/* Counts the part of a segment or batch that lies in the span, as if it were spread evenly. */
static void add_source(GbEstimate *estimate, GbTimeSpan span, GbTimeSpan source, uint64 rows)
{
    int64 first = Max(span.first, source.first);
    int64 last = Min(span.last, source.last);
    if (first > last)
        return;

    double share = (double)(last - first + 1) / (double)(source.last - source.first + 1);
    estimate->span_rows += share * (double)rows;
    estimate->span.first = Min(estimate->span.first, first);
    estimate->span.last = Max(estimate->span.last, last);
}

static double rows_of(GbSegmentRefs segments)
{
    double rows = 0;
    for (size_t i = 0; i < segments.count; i++)
        rows += (double)segments.items[i].row_count;
    return rows;
}

/* A sample of other partitions would say nothing of those that the query reads. */
static void narrow_to_partitions(GbEstimate *estimate, GbSegmentRefs *segments,
                                 const GbExpr *filter)
{
    double all_rows = rows_of(*segments);
    size_t kept =
        partitions_prune(estimate->translator.arena, segments->items, segments->count, filter);
    if (kept == 0)
        return;

    estimate->segment_count *= (double)kept / (double)segments->count;
    segments->count = kept;
    estimate->span_rows *= rows_of(*segments) / all_rows;
}

static void add_segments(GbEstimate *estimate, const GbExpr *filter, GbTimeSpan span,
                         GbTotals totals)
{
    GbArena *arena = estimate->translator.arena;
    GbSegmentRefs segments = dataset_segments(
        arena, &estimate->dataset, span, is_all_time(span) ? LISTED_SEGMENTS : GB_ALL_SEGMENTS);
    for (size_t i = 0; i < segments.count; i++) {
        const GbSegmentRef *segment = &segments.items[i];
        add_source(estimate, span, (GbTimeSpan){segment->min_time, segment->max_time},
                   segment->row_count);
    }
    estimate->segment_count = (double)segments.count;

    if (is_all_time(span) && segments.count > 0) {
        double length = (double)(estimate->span.last - estimate->span.first);
        double unlisted = ((double)totals.row_count / estimate->span_rows) - 1;
        estimate->span.first -= (int64)Min(length * unlisted, 1e18);
        estimate->span_rows = (double)totals.row_count;
        estimate->segment_count = (double)totals.segment_count;
    }

    narrow_to_partitions(estimate, &segments, filter);
    size_t count = Min(segments.count, SAMPLE_SEGMENTS);
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(arena, &estimate->sample, segments.items[i * segments.count / count]);
}

GbEstimate estimate_create(GbTranslator translator, PlannerInfo *root, List *conditions)
{
    translator.estimator = root;
    GbEstimate estimate = {
        .translator = translator,
        .dataset = dataset_of_table(translator.table, GetActiveSnapshot()),
        .span = {PG_INT64_MAX, PG_INT64_MIN},
    };
    const GbExpr *filter = known_filter(&estimate, conditions);
    GbTimeSpan span = filter_time_span(filter);

    GbTotals totals = dataset_totals(&estimate.dataset);
    estimate.total_rows = (double)totals.row_count;
    if (totals.segment_count > 0)
        add_segments(&estimate, filter, span, totals);

    GbBatchRefs batches = dataset_batches(translator.arena, &estimate.dataset, GB_ALL_TIME);
    for (size_t i = 0; i < batches.count; i++) {
        const GbBatchRef *batch = &batches.items[i];
        add_source(&estimate, span, (GbTimeSpan){batch->min_time, batch->max_time},
                   batch->row_count);
        estimate.total_rows += (double)batch->row_count;
    }
    return estimate;
}

GbEstimate estimate_create_blind(GbTranslator translator, PlannerInfo *root)
{
    translator.estimator = root;
    return (GbEstimate){
        .translator = translator,
        .total_rows = BLIND_ROWS,
        .span_rows = BLIND_ROWS,
        .span = {PG_INT64_MAX, PG_INT64_MIN},
    };
}

static void read_summaries(GbEstimate *estimate, const GbQuery *query)
{
    GbArena *arena = estimate->translator.arena;
    dataset_read_summaries(arena, &estimate->dataset, estimate->sample.items,
                           estimate->sample.count, summary_paths_wanted(arena, query));
}

/* 0 if unknown. */
static double distinct_values(GbEstimate *estimate, const GbExpr *field)
{
    if (estimate->sample.count == 0)
        return 0;

    read_summaries(estimate, &(GbQuery){.aggregates = true, .group_by = {&field, 1, 1}});
    double distinct = summary_distinct(estimate->translator.arena, estimate->sample.items,
                                       estimate->sample.count, field->field);

    /* As in ANALYZE, a field with this many values is taken to gain more with more rows. */
    double sampled = rows_of(estimate->sample);
    return distinct > 0.1 * sampled ? distinct * Max(estimate->span_rows / sampled, 1) : distinct;
}

/* Whether span_rows has accounted for it. */
static bool is_time_bound(const GbExpr *condition)
{
    const GbField *field = atom_field(condition);
    return field && op_is_comparison(condition->op) && condition->op != GB_OP_NOT_EQUAL &&
           bytes_equal(field->path, bytes_of(GB_PATH_EVENT_TIME));
}

static double sampled_selectivity(GbEstimate *estimate, GbExprList predicates)
{
    if (predicates.count == 0)
        return 1;

    GbArena *arena = estimate->translator.arena;
    const GbExpr *filter = conjunction(arena, predicates);
    read_summaries(estimate, &(GbQuery){.filter = filter});

    double rows = 0;
    for (size_t i = 0; i < estimate->sample.count; i++) {
        const GbSegmentRef *segment = &estimate->sample.items[i];
        rows += summary_selectivity(arena, segment, filter) * (double)segment->row_count;
    }
    return rows / rows_of(estimate->sample);
}

/* Of `field = value`, for a value that is not known yet; 0 if that cannot be told. */
static double unknown_key_selectivity(GbEstimate *estimate, const GbExpr *condition)
{
    if (!condition || condition->op != GB_OP_EQUAL || !atom_field(condition))
        return 0;

    double distinct = distinct_values(estimate, condition->operands[0]);
    return distinct >= 1 ? 1 / distinct : 0;
}

double estimate_selectivity(GbEstimate *estimate, List *conditions)
{
    GbExprList predicates = {0};
    List *others = NIL;
    double selectivity = 1;

    foreach_ptr (Expr, condition, conditions) {
        Guess implied = guess(estimate, condition, GB_NEED_IMPLIED);
        if (implied.is_known && is_time_bound(implied.expr))
            continue;
        if (implied.is_known && estimate->sample.count > 0 && !expr_is_true(implied.expr) &&
            expr_is_predicate(implied.expr)) {
            ARRAY_PUSH(estimate->translator.arena, &predicates, implied.expr);
            continue;
        }

        double of_key = unknown_key_selectivity(estimate, implied.expr);
        if (of_key > 0)
            selectivity *= of_key;
        else
            others = lappend(others, condition);
    }

    return selectivity * sampled_selectivity(estimate, predicates) *
           clauselist_selectivity(estimate->translator.estimator, others,
                                  (int)estimate->translator.varno, JOIN_INNER, NULL);
}

double estimate_read_rows(const GbEstimate *estimate, double matching_rows)
{
    return Min(estimate->span_rows, Max(matching_rows, 1) * TYPICAL_BLOCK_ROWS);
}

/* The length of a key's buckets of time, or 0 if it is not such a key. */
static double bucket_length(const GbExpr *key)
{
    static const int64 unit_lengths[GB_UNIT_COUNT] = {
        GB_MILLISECOND, GB_SECOND,   GB_MINUTE,   GB_HOUR,      GB_DAY,
        7 * GB_DAY,     30 * GB_DAY, 91 * GB_DAY, 365 * GB_DAY,
    };
    switch (key->op) {
    case GB_OP_TIME_TRUNCATE:
        return (double)unit_lengths[key->truncation.unit];
    case GB_OP_TIME_BIN:
    case GB_OP_FLOOR_DIVIDE:
        return (double)key->operands[1]->constant.integer;
    case GB_OP_MULTIPLY:
        return key->operands[1]->op == GB_OP_CONSTANT ? bucket_length(key->operands[0]) : 0;
    default:
        return 0;
    }
}

static double key_groups(GbEstimate *estimate, Expr *key, double rows)
{
    Guess translated = guess(estimate, key, GB_NEED_VALUE);
    double length = translated.is_known ? bucket_length(translated.expr) : 0;
    if (length > 0 && estimate->span.first <= estimate->span.last)
        return 1 + ((double)(estimate->span.last - estimate->span.first) / length);

    bool is_field = translated.is_known && translated.expr->op == GB_OP_FIELD;
    double distinct = is_field ? distinct_values(estimate, translated.expr) : 0;
    if (distinct > 0)
        return distinct;
    return estimate_num_groups(estimate->translator.estimator, list_make1(key), rows, NULL, NULL);
}

double estimate_groups(GbEstimate *estimate, List *keys, double rows)
{
    double groups = 1;
    foreach_ptr (Expr, key, keys)
        groups = Min(groups * key_groups(estimate, key, rows), rows);
    return clamp_row_est(groups);
}
