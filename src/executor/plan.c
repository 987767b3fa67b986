#include "executor/plan.h"

#include "common/intern.h"
#include "query/expr_codec.h"

typedef struct {
    GbArena *arena;
    GbPlan *plan;
    GbInternTable columns; /* the wire forms of expressions, numbered as in the plan */
    GbInternTable results;
    bool reads_ungrouped_field;
} Planner;

/* What trying a condition costs; cheaper ones go first, to leave fewer rows for the others. */
typedef enum {
    COST_NUMBERS,
    COST_TEXT,
    COST_PATTERN,
    COST_CAN_FAIL, /* last, so that whatever guards it has run */
    COST_COUNT,
} Cost;

static Cost reading_cost(const GbExpr *expr)
{
    Cost cost = COST_NUMBERS;
    if (expr->op == GB_OP_MATCH)
        cost = COST_PATTERN;
    else if (expr->type == GB_TYPE_TEXT || expr->type == GB_TYPE_JSON)
        cost = COST_TEXT;

    for (size_t i = 0; i < expr->operand_count; i++) {
        Cost operand = reading_cost(expr->operands[i]);
        cost = GB_MAX(cost, operand);
    }
    return cost;
}

static void plan_conditions(GbArena *arena, GbPlan *plan, const GbExpr *filter)
{
    const GbExpr *const *conditions = filter->op == GB_OP_AND ? filter->operands : &filter;
    size_t count = filter->op == GB_OP_AND ? filter->operand_count : 1;

    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        for (size_t i = 0; i < count; i++) {
            const GbExpr *condition = conditions[i];
            if (cost == (expr_can_fail(condition) ? COST_CAN_FAIL : reading_cost(condition)))
                ARRAY_PUSH(arena, &plan->conditions, condition);
        }
    }
    expr_collect_fields(arena, filter, &plan->condition_fields);
}

static GbBytes wire_form(Planner *planner, const GbExpr *expr)
{
    GbBuffer form = {.arena = planner->arena};
    expr_encode(&form, expr);
    return buffer_bytes(&form);
}

static size_t add_column(Planner *planner, const GbExpr *expr, GbOp use)
{
    GbPlan *plan = planner->plan;
    GbBuffer form = {.arena = planner->arena};
    expr_encode(&form, expr);
    if (plan->for_rollups)
        buffer_put_varint(&form, use == GB_OP_AVERAGE ? GB_OP_SUM : use);

    size_t number = intern_add(&planner->columns, buffer_bytes(&form));
    if (number == plan->columns.count) {
        ARRAY_PUSH(planner->arena, &plan->column_uses, use);
        ARRAY_PUSH(planner->arena, &plan->columns, expr);
        expr_collect_fields(planner->arena, expr, &plan->column_fields);
    }
    return number;
}

static size_t add_result(Planner *planner, const GbExpr *expr)
{
    size_t number = intern_add(&planner->results, wire_form(planner, expr));
    if (number < planner->plan->results.count)
        return number;

    GbPlanResult result = {.op = GB_OP_COLUMN, .type = expr->type};
    if (op_is_aggregate(expr->op)) {
        result.op = expr->op;
        if (expr->operand_count > 0)
            result.column = add_column(planner, expr->operands[0], expr->op);
        if (expr->operand_count > 1)
            result.fraction = expr->operands[1]->constant.real;
    } else {
        result.column = add_column(planner, expr, GB_OP_COLUMN);
    }
    ARRAY_PUSH(planner->arena, &planner->plan->results, result);
    return number;
}

/* The expression with its group keys and aggregates replaced by their results. */
static const GbExpr *over_results(Planner *planner, const GbExpr *expr)
{
    bool is_result = !planner->plan->query->aggregates || op_is_aggregate(expr->op) ||
                     intern_find(&planner->results, wire_form(planner, expr)) != GB_NOT_INTERNED;
    if (expr->op == GB_OP_CONSTANT)
        return expr;
    if (is_result)
        return expr_column(planner->arena, expr->type, add_result(planner, expr));
    if (expr->op == GB_OP_FIELD)
        planner->reads_ungrouped_field = true;

    GbExpr *copy = expr_copy(planner->arena, expr);
    for (size_t i = 0; i < expr->operand_count; i++)
        copy->operands[i] = over_results(planner, expr->operands[i]);
    return copy;
}

static bool plan_order(Planner *planner, GbError *error)
{
    const GbQuery *query = planner->plan->query;
    for (size_t i = 0; i < query->order.count; i++) {
        const GbSortKey *key = &query->order.items[i];
        const GbExpr *value = over_results(planner, key->value);
        if (value->op == GB_OP_CONSTANT)
            continue;
        if (value->op != GB_OP_COLUMN)
            return error_set(error, GB_ERROR_INTERNAL, "a sort key is no group key or aggregate");

        ARRAY_PUSH(planner->arena, &planner->plan->order,
                   (GbPlanOrder){value->column, key->descending, key->nulls_first});
    }
    return true;
}

static void mark_totals(GbArena *arena, GbPlan *plan)
{
    plan->is_total = ARENA_ARRAY(arena, bool, plan->columns.count);
    for (size_t i = 0; i < plan->results.count; i++) {
        const GbPlanResult *result = &plan->results.items[i];
        if (result->op == GB_OP_SUM || result->op == GB_OP_AVERAGE) {
            plan->is_total[result->column] = true;
            plan->has_totals = true;
        }
    }
}

/* Whether a row that stands for several serves the result as well as the rows themselves. */
static bool takes_weights(const GbPlan *plan, const GbPlanResult *result)
{
    switch (result->op) {
    case GB_OP_COUNT_ROWS:
    case GB_OP_COUNT:
    case GB_OP_SUM:
    case GB_OP_AVERAGE:
        return true;
    case GB_OP_COLUMN:
    case GB_OP_COUNT_DISTINCT:
    case GB_OP_MIN:
    case GB_OP_MAX:
        return !plan->is_total[result->column];
    default:
        return false;
    }
}

static void plan_weights(GbArena *arena, GbPlan *plan)
{
    mark_totals(arena, plan);
    plan->weighted = true;
    for (size_t i = 0; i < plan->results.count; i++)
        plan->weighted &= takes_weights(plan, &plan->results.items[i]);
}

static int64_t results_needed(const GbQuery *query)
{
    return query->having ? GB_NO_LIMIT : query_last_row(query);
}

GbPlan *plan_query(GbArena *arena, const GbQuery *query, bool for_rollups, GbError *error)
{
    GbPlan *plan = ARENA_NEW(arena, GbPlan);
    plan->for_rollups = for_rollups;
    plan->query = query;
    Planner planner = {
        .arena = arena,
        .plan = plan,
        .columns = {.arena = arena, .borrows = true},
        .results = {.arena = arena, .borrows = true},
    };

    if (query->filter)
        plan_conditions(arena, plan, query->filter);
    for (size_t i = 0; i < query->group_by.count; i++)
        add_result(&planner, query->group_by.items[i]);
    plan->key_count = plan->results.count;

    if (query->having)
        plan->having = over_results(&planner, query->having);
    for (size_t i = 0; i < query->outputs.count; i++)
        ARRAY_PUSH(arena, &plan->outputs, over_results(&planner, query->outputs.items[i]));
    if (!plan_order(&planner, error))
        return NULL;
    if (planner.reads_ungrouped_field) {
        error_set(error, GB_ERROR_INTERNAL, "a field is neither grouped nor aggregated");
        return NULL;
    }

    /* An aggregate query of no columns still has its one row. */
    if (query->aggregates && plan->results.count == 0)
        add_result(&planner, expr_apply(arena, GB_OP_COUNT_ROWS, GB_TYPE_INTEGER, NULL, 0));

    plan->uses_duckdb = query->aggregates || plan->order.count > 0;
    if (query->aggregates)
        plan_weights(arena, plan);
    plan->results_needed = results_needed(query);
    return plan;
}
