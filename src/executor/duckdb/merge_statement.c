/* The merge of partial groups, whose columns are the outputs of the partial query. */
#include "executor/duckdb/statement.h"

static bool is_percentile(const GbPlanResult *result)
{
    return result->op == GB_OP_PERCENTILE_CONT || result->op == GB_OP_PERCENTILE_DISC;
}

/* The value at a position, from 1, in its group's order. See print_source. */
static void print_value_at(GbBuffer *sql, size_t column, const char *position)
{
    buffer_printf(sql, "min(c%zu) FILTER (WHERE reach%zu >= %s)", column, column, position);
}

/* PostgreSQL's own arithmetic, so that both round alike. */
static void print_continuous_percentile(GbBuffer *sql, size_t column, double fraction)
{
    GbArena *arena = sql->arena;
    const char *place = arena_printf(arena, "%.17e * (size%zu - 1)", fraction, column);
    GbBuffer low = {.arena = arena};
    GbBuffer high = {.arena = arena};
    print_value_at(&low, column, arena_printf(arena, "floor(%s) + 1", place));
    print_value_at(&high, column, arena_printf(arena, "ceil(%s) + 1", place));

    const char *below = buffer_string(&low);
    const char *between = arena_printf(arena, "min(%s - floor(%s))", place, place);
    buffer_printf(sql, "CASE WHEN %s = 0 THEN %s ELSE %s + %s * (%s - %s) END", between, below,
                  below, between, buffer_string(&high), below);
}

static void print_result(GbBuffer *sql, const GbPlanResult *result, GbMergeInput input)
{
    size_t column = input.value;
    switch (result->op) {
    case GB_OP_COUNT_ROWS:
    case GB_OP_COUNT:
        buffer_printf(sql, "coalesce(sum(c%zu), 0)::BIGINT", column);
        break;
    case GB_OP_AVERAGE:
        statement_print_double_sum(sql, column, true);
        buffer_printf(sql, " / sum(c%zu)::BIGINT", input.count);
        break;
    case GB_OP_PERCENTILE_CONT:
        print_continuous_percentile(sql, column, result->fraction);
        break;
    case GB_OP_PERCENTILE_DISC:
        print_value_at(sql, column,
                       arena_printf(sql->arena, "ceil(%.17e * size%zu)", result->fraction, column));
        break;
    default:
        if (result->type == GB_TYPE_DOUBLE && result->op == GB_OP_SUM)
            statement_print_double_sum(sql, column, true);
        else
            statement_print_plain(sql, result->op, column);
    }
}

/* For a percentile, a row also gets its group's size, and how many of those reach up to its value.
 */
static void print_source(GbBuffer *sql, const GbPlan *plan, const GbMergeInput *inputs)
{
    GbBuffer partition = {.arena = sql->arena};
    for (size_t i = 0; i < plan->key_count; i++)
        buffer_printf(&partition, "%sc%zu", i == 0 ? "PARTITION BY " : ", ", inputs[i].value);
    const char *group = buffer_string(&partition);

    buffer_append_string(sql, " FROM (SELECT *");
    for (size_t i = 0; i < plan->results.count; i++) {
        if (!is_percentile(&plan->results.items[i]))
            continue;

        GbMergeInput input = inputs[i];
        buffer_printf(sql, ", (sum(c%zu) OVER (%s))::BIGINT AS size%zu", input.count, group,
                      input.value);
        buffer_printf(sql, ", (sum(c%zu) OVER (%s ORDER BY c%zu))::BIGINT AS reach%zu", input.count,
                      group, input.value, input.value);
    }
    buffer_append_string(sql, " FROM " GB_SCAN_FUNCTION "())");
}

const char *statement_of_merge(GbArena *arena, const GbPlan *plan, const GbSplit *split)
{
    if (!plan->query->aggregates)
        return statement_of_plan(arena, plan);

    GbBuffer sql = {.arena = arena};
    for (size_t i = 0; i < plan->results.count; i++) {
        buffer_append_string(&sql, i == 0 ? "SELECT " : ", ");
        print_result(&sql, &plan->results.items[i], split->inputs[i]);
    }
    print_source(&sql, plan, split->inputs);
    statement_print_clauses(&sql, plan);
    return buffer_string(&sql);
}
