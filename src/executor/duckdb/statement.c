#include "executor/duckdb/statement.h"

static void print_count(GbBuffer *sql, const GbPlan *plan, const GbPlanResult *result)
{
    size_t weight = plan->columns.count;
    if (!plan->weighted && result->op == GB_OP_COUNT_ROWS)
        buffer_append_string(sql, "count(*)");
    else if (!plan->weighted)
        buffer_printf(sql, "count(c%zu)", result->column);
    else if (result->op == GB_OP_COUNT_ROWS)
        buffer_printf(sql, "coalesce(sum(c%zu), 0)::BIGINT", weight);
    else
        buffer_printf(sql, "coalesce(sum(CASE WHEN c%zu IS NOT NULL THEN c%zu END), 0)::BIGINT",
                      result->column, weight);
}

/* PostgreSQL raises an error where finite doubles add up to infinity. */
void statement_print_double_sum(GbBuffer *sql, size_t column, bool may_be_infinite)
{
    buffer_printf(sql, "CASE WHEN NOT isfinite(sum(c%zu))", column);
    if (may_be_infinite)
        buffer_printf(sql, " AND bool_and(isfinite(c%zu))", column);
    buffer_printf(sql, " THEN error('" GB_SUM_OVERFLOW "') ELSE sum(c%zu) END", column);
}

void statement_print_plain(GbBuffer *sql, GbOp op, size_t column)
{
    static const char *const openings[GB_OP_COUNT_OF_OPS] = {
        [GB_OP_COLUMN] = "(", [GB_OP_COUNT_DISTINCT] = "count(DISTINCT ",
        [GB_OP_SUM] = "sum(", [GB_OP_MIN] = "min(",
        [GB_OP_MAX] = "max(",
    };
    buffer_printf(sql, "%sc%zu)", openings[op], column);
}

static void print_double_sum(GbBuffer *sql, const GbPlan *plan, size_t column)
{
    statement_print_double_sum(sql, column, plan->columns.items[column]->op != GB_OP_FIELD);
}

static void print_result(GbBuffer *sql, const GbPlan *plan, const GbPlanResult *result)
{
    size_t column = result->column;
    switch (result->op) {
    case GB_OP_COUNT_ROWS:
    case GB_OP_COUNT:
        print_count(sql, plan, result);
        break;
    case GB_OP_AVERAGE:
        print_double_sum(sql, plan, column);
        buffer_append_string(sql, " / ");
        print_count(sql, plan, result);
        break;
    case GB_OP_PERCENTILE_CONT:
        buffer_printf(sql, "quantile_cont(c%zu, %.17e)", column, result->fraction);
        break;
    case GB_OP_PERCENTILE_DISC:
        /* quantile_disc rounds its position differently. NULLs sort last, out of reach. */
        buffer_printf(sql, "list_sort(list(c%zu))[greatest(ceil(%.17e * count(c%zu)), 1)::BIGINT]",
                      column, result->fraction, column);
        break;
    default:
        if (result->op == GB_OP_SUM && result->type == GB_TYPE_DOUBLE)
            print_double_sum(sql, plan, column);
        else
            statement_print_plain(sql, result->op, column);
    }
}

void statement_print_clauses(GbBuffer *sql, const GbPlan *plan)
{
    for (size_t i = 0; i < plan->key_count; i++)
        buffer_printf(sql, "%s%zu", i == 0 ? " GROUP BY " : ", ", i + 1);

    for (size_t i = 0; i < plan->order.count; i++) {
        const GbPlanOrder *key = &plan->order.items[i];
        buffer_printf(sql, "%s%zu %s NULLS %s", i == 0 ? " ORDER BY " : ", ", key->result + 1,
                      key->descending ? "DESC" : "ASC", key->nulls_first ? "FIRST" : "LAST");
    }

    /* DuckDB refuses larger limits; the output stage applies the limit in any case. */
    if (plan->results_needed != GB_NO_LIMIT && plan->results_needed <= INT32_MAX)
        buffer_printf(sql, " LIMIT %lld", (long long)plan->results_needed);
}

const char *statement_of_plan(GbArena *arena, const GbPlan *plan)
{
    GbBuffer sql = {.arena = arena};
    for (size_t i = 0; i < plan->results.count; i++) {
        buffer_append_string(&sql, i == 0 ? "SELECT " : ", ");
        print_result(&sql, plan, &plan->results.items[i]);
    }
    buffer_append_string(&sql, " FROM " GB_SCAN_FUNCTION "()");
    statement_print_clauses(&sql, plan);
    return buffer_string(&sql);
}
