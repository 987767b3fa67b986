#include "executor/merge/split.h"

static size_t add_output(GbArena *arena, GbQuery *partial, const GbExpr *output)
{
    ARRAY_PUSH(arena, &partial->outputs, output);
    return partial->outputs.count - 1;
}

static size_t add_key(GbArena *arena, GbQuery *partial, const GbExpr *key)
{
    ARRAY_PUSH(arena, &partial->group_by, key);
    return add_output(arena, partial, key);
}

static GbMergeInput split_result(GbArena *arena, const GbPlan *plan, const GbPlanResult *result,
                                 GbQuery *partial)
{
    GbMergeInput input = {0};
    if (result->op == GB_OP_COUNT_ROWS) {
        input.value =
            add_output(arena, partial, expr_apply(arena, result->op, result->type, NULL, 0));
        return input;
    }

    const GbExpr *operand = plan->columns.items[result->column];
    const GbExpr *count = expr_unary(arena, GB_OP_COUNT, GB_TYPE_INTEGER, operand);
    switch (result->op) {
    case GB_OP_COLUMN:
    case GB_OP_COUNT_DISTINCT:
        input.value = add_key(arena, partial, operand);
        break;
    case GB_OP_PERCENTILE_CONT:
    case GB_OP_PERCENTILE_DISC:
        input.value = add_key(arena, partial, operand);
        input.count = add_output(arena, partial, count);
        break;
    case GB_OP_AVERAGE:
        input.value =
            add_output(arena, partial, expr_unary(arena, GB_OP_SUM, result->type, operand));
        input.count = add_output(arena, partial, count);
        break;
    default:
        input.value =
            add_output(arena, partial, expr_unary(arena, result->op, result->type, operand));
    }
    return input;
}

GbSplit split_plan(GbArena *arena, const GbPlan *plan)
{
    const GbQuery *whole = plan->query;
    GbSplit split = {
        .partial = {.filter = whole->filter, .aggregates = whole->aggregates, .limit = GB_NO_LIMIT},
    };
    if (!whole->aggregates) {
        split.partial.outputs = plan->columns;
        split.partial.order = whole->order;
        split.partial.limit = plan->results_needed;
        return split;
    }

    split.inputs = ARENA_ARRAY(arena, GbMergeInput, plan->results.count);
    for (size_t i = 0; i < plan->results.count; i++)
        split.inputs[i] = split_result(arena, plan, &plan->results.items[i], &split.partial);
    return split;
}
