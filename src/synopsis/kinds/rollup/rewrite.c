#include "synopsis/kinds/rollup/rewrite.h"

#include "common/clock.h"
#include "event/path.h"
#include "query/bucket.h"

/* Times any cell's count of rows, this still fits 64 bits. */
#define MAX_SUMMED_CONSTANT INT32_MAX

static const GbExpr *fail(GbCellRewrite *rewrite, const GbExpr *expr)
{
    rewrite->failed = true;
    return expr;
}

static const GbExpr *input(GbCellRewrite *rewrite, GbType type, GbCellInput wanted)
{
    size_t number = 0;
    for (; number < rewrite->inputs.count; number++) {
        const GbCellInput *known = &rewrite->inputs.items[number];
        if (known->kind == wanted.kind && known->number == wanted.number &&
            known->reading == wanted.reading && known->figure == wanted.figure)
            break;
    }
    if (number == rewrite->inputs.count)
        ARRAY_PUSH(rewrite->arena, &rewrite->inputs, wanted);
    return expr_column(rewrite->arena, type, number);
}

static bool may_learn(const GbCellRewrite *rewrite, GbBytes path, size_t known)
{
    return rewrite->learns && known < GB_MAX_ROLLUP_FIELDS && path_is_settable(path);
}

static const GbExpr *rewrite_dimension(GbCellRewrite *rewrite, const GbExpr *expr)
{
    GbPathList *dimensions = &rewrite->rollup.dimensions;
    size_t number = 0;
    while (number < dimensions->count && !bytes_equal(dimensions->items[number], expr->field.path))
        number++;

    if (number == dimensions->count) {
        if (!may_learn(rewrite, expr->field.path, dimensions->count))
            return fail(rewrite, expr);
        ARRAY_PUSH(rewrite->arena, dimensions, expr->field.path);
    }
    return input(rewrite, expr->type,
                 (GbCellInput){GB_INPUT_DIMENSION, number, .reading = expr->field.reading});
}

static bool is_time_use(const GbExpr *expr)
{
    if (expr->operand_count == 0 || (!atom_field(expr) && !expr_is_bucket(expr)))
        return false;

    const GbExpr *time = expr->operands[0];
    return expr_is_event_time(time->op == GB_OP_TIME_MICROS ? time->operands[0] : time);
}

static const GbExpr *rewrite_time_use(GbCellRewrite *rewrite, const GbExpr *expr)
{
    ARRAY_PUSH(rewrite->arena, &rewrite->time_uses, expr);
    GbExpr *copy = expr_copy(rewrite->arena, expr);
    copy->operands[0] = input(rewrite, GB_TYPE_TIME, (GbCellInput){.kind = GB_INPUT_TIME});
    if (expr->operands[0]->op == GB_OP_TIME_MICROS)
        copy->operands[0] =
            expr_unary(rewrite->arena, GB_OP_TIME_MICROS, GB_TYPE_INTEGER, copy->operands[0]);
    return copy;
}

/* For an expression that must be the same in all of a cell's rows. */
static const GbExpr *rewrite_shared(GbCellRewrite *rewrite, const GbExpr *expr)
{
    if (expr->op == GB_OP_FIELD)
        return rewrite_dimension(rewrite, expr);
    if (is_time_use(expr))
        return rewrite_time_use(rewrite, expr);

    GbExpr *copy = expr_copy(rewrite->arena, expr);
    for (size_t i = 0; i < expr->operand_count && !rewrite->failed; i++)
        copy->operands[i] = rewrite_shared(rewrite, expr->operands[i]);
    return copy;
}

/* NULL if it is none. */
static const GbExpr *rewrite_measure(GbCellRewrite *rewrite, const GbExpr *expr,
                                     GbCellFigure figure)
{
    GbFieldList *measures = &rewrite->rollup.measures;
    size_t number = 0;
    while (number < measures->count && !fields_equal(measures->items[number], expr->field))
        number++;

    if (number == measures->count) {
        GbReading reading = expr->field.reading;
        if ((reading != GB_READ_BIGINT && reading != GB_READ_DOUBLE) ||
            !may_learn(rewrite, expr->field.path, measures->count))
            return NULL;
        ARRAY_PUSH(rewrite->arena, measures, expr->field);
    }
    return input(rewrite, expr->type, (GbCellInput){GB_INPUT_MEASURE, number, .figure = figure});
}

static const GbExpr *total_of_constant(GbCellRewrite *rewrite, const GbExpr *constant)
{
    if (constant->constant.is_null)
        return constant;
    if (constant->type != GB_TYPE_INTEGER || constant->constant.integer > MAX_SUMMED_CONSTANT ||
        constant->constant.integer < -MAX_SUMMED_CONSTANT)
        return fail(rewrite, constant);

    const GbExpr *rows = input(rewrite, GB_TYPE_INTEGER, (GbCellInput){.kind = GB_INPUT_ROWS});
    return expr_binary(rewrite->arena, GB_OP_MULTIPLY, GB_TYPE_INTEGER, rows, constant);
}

/* The total, the least or the greatest of the expression's values in a cell's rows. */
static const GbExpr *rewrite_figure(GbCellRewrite *rewrite, const GbExpr *expr, GbCellFigure figure)
{
    const GbExpr *measure = expr->op == GB_OP_FIELD ? rewrite_measure(rewrite, expr, figure) : NULL;
    if (measure)
        return measure;

    if (expr->op == GB_OP_CASE) {
        GbExpr *copy = expr_copy(rewrite->arena, expr);
        for (size_t i = 0; i < expr->operand_count; i++) {
            bool is_condition = i % 2 == 0 && i + 1 < expr->operand_count;
            copy->operands[i] = is_condition ? rewrite_shared(rewrite, expr->operands[i])
                                             : rewrite_figure(rewrite, expr->operands[i], figure);
        }
        return copy;
    }

    if (figure != GB_CELL_TOTAL)
        return rewrite_shared(rewrite, expr);
    return expr->op == GB_OP_CONSTANT ? total_of_constant(rewrite, expr) : fail(rewrite, expr);
}

const GbExpr *cells_rewrite(GbCellRewrite *rewrite, const GbExpr *expr, GbOp use)
{
    switch (use) {
    case GB_OP_COLUMN:
    case GB_OP_COUNT_DISTINCT:
        return rewrite_shared(rewrite, expr);
    case GB_OP_SUM:
    case GB_OP_AVERAGE:
        return rewrite_figure(rewrite, expr, GB_CELL_TOTAL);
    case GB_OP_COUNT: /* any value shows whether they are NULL */
    case GB_OP_MIN:
        return rewrite_figure(rewrite, expr, GB_CELL_LEAST);
    case GB_OP_MAX:
        return rewrite_figure(rewrite, expr, GB_CELL_GREATEST);
    default:
        return fail(rewrite, expr);
    }
}

static void rewrite_aggregates(GbCellRewrite *rewrite, const GbExpr *expr)
{
    if (op_is_aggregate(expr->op) && expr->operand_count > 0) {
        cells_rewrite(rewrite, expr->operands[0], expr->op);
        return;
    }
    for (size_t i = 0; i < expr->operand_count; i++)
        rewrite_aggregates(rewrite, expr->operands[i]);
}

static bool rewrite_query(GbCellRewrite *rewrite, const GbQuery *query)
{
    if (!query->aggregates)
        return false;

    if (query->filter)
        rewrite_shared(rewrite, query->filter);
    for (size_t i = 0; i < query->group_by.count; i++)
        rewrite_shared(rewrite, query->group_by.items[i]);

    if (query->having)
        rewrite_aggregates(rewrite, query->having);
    for (size_t i = 0; i < query->outputs.count; i++)
        rewrite_aggregates(rewrite, query->outputs.items[i]);
    for (size_t i = 0; i < query->order.count; i++)
        rewrite_aggregates(rewrite, query->order.items[i].value);
    return !rewrite->failed;
}

/* The longest grain that has an edge wherever one of the query's buckets has; 0 if it has none. */
static int64_t grain_needed(const GbCellRewrite *rewrite)
{
    int64_t grain = 0;
    for (size_t i = 0; i < rewrite->time_uses.count; i++) {
        const GbExpr *use = rewrite->time_uses.items[i];
        if (expr_is_bucket(use))
            grain = grain_of_both(grain, bucket_grain(use));
    }
    return grain;
}

bool rollup_serves(GbArena *arena, const GbRollup *rollup, const GbQuery *query)
{
    GbCellRewrite rewrite = {.arena = arena, .rollup = *rollup};
    return rewrite_query(&rewrite, query) &&
           grain_of_both(rollup->grain, grain_needed(&rewrite)) == rollup->grain;
}

bool rollup_extend(GbArena *arena, GbRollup *rollup, const GbQuery *query)
{
    /* The copy's lists must not grow into room that the original may use too. */
    GbCellRewrite rewrite = {.arena = arena, .rollup.name = rollup->name, .learns = true};
    for (size_t i = 0; i < rollup->dimensions.count; i++)
        ARRAY_PUSH(arena, &rewrite.rollup.dimensions, rollup->dimensions.items[i]);
    for (size_t i = 0; i < rollup->measures.count; i++)
        ARRAY_PUSH(arena, &rewrite.rollup.measures, rollup->measures.items[i]);
    if (!rewrite_query(&rewrite, query))
        return false;

    rewrite.rollup.grain = grain_of_both(rollup->grain, grain_needed(&rewrite));
    if (rewrite.rollup.grain % GB_SECOND != 0)
        return false;

    *rollup = rewrite.rollup;
    return true;
}
