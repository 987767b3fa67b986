#include "../unit.h"

#include "executor/compute/evaluate.h"
#include "executor/scan/condense.h"

/* The rows 5, 0, NULL, 2, 5, 5, sharing entries as a dictionary's do. */
static const GbVector column = {
    .entry_count = 4,
    .codes = (const uint32_t[]){2, 0, 3, 1, 2, 2},
    .nulls = (const bool[]){false, false, false, true},
    .integers = (const int64_t[]){0, 2, 5, 0},
};
static const GbRows all_rows = {6, NULL};

static const GbExpr *number(GbArena *arena, int64_t value)
{
    return expr_constant(arena, GB_TYPE_INTEGER, (GbDatum){.integer = value});
}

static const GbExpr *n(GbArena *arena)
{
    return expr_column(arena, GB_TYPE_INTEGER, 0);
}

static const GbExpr *ten_over_n(GbArena *arena)
{
    return expr_binary(arena, GB_OP_DIVIDE, GB_TYPE_INTEGER, number(arena, 10), n(arena));
}

static const GbExpr *n_is_not_zero(GbArena *arena)
{
    return expr_binary(arena, GB_OP_NOT_EQUAL, GB_TYPE_BOOLEAN, n(arena), number(arena, 0));
}

static void assert_gives(GbArena *arena, const GbExpr *expr, GbRows rows, const char *expected)
{
    GbExprInput source = {.arena = arena, .columns = &column};
    GbVector result;
    GbError error;
    GbBuffer text = {.arena = arena};
    if (!evaluate(&source, expr, rows, &result, &error)) {
        assert_string_equal(error.message, expected);
        return;
    }

    for (size_t row = 0; row < rows.count; row++) {
        GbDatum value = vector_row(&result, expr->type, row);
        if (value.is_null)
            buffer_append_string(&text, "null ");
        else
            buffer_printf(&text, "%lld ", (long long)value.integer);
    }
    assert_string_equal(buffer_string(&text), expected);
}

static void only_the_rows_asked_for_can_raise_an_error(void **state)
{
    assert_gives(*state, ten_over_n(*state), all_rows, "division by zero");

    GbRows without_zero = {5, (const uint32_t[]){0, 2, 3, 4, 5}};
    assert_gives(*state, ten_over_n(*state), without_zero, "2 null 5 2 2 ");

    const GbExpr *overflows_for_five = expr_binary(*state, GB_OP_MULTIPLY, GB_TYPE_INTEGER,
                                                   n(*state), number(*state, INT64_MAX / 3));
    GbRows without_five = {4, (const uint32_t[]){1, 1, 2, 2}};
    assert_gives(*state, overflows_for_five, without_five, "0 0 null null ");
}

static void guards_protect_their_branches(void **state)
{
    const GbExpr *branches[] = {n_is_not_zero(*state), ten_over_n(*state), number(*state, -1)};
    assert_gives(*state, expr_apply(*state, GB_OP_CASE, GB_TYPE_INTEGER, branches, 3), all_rows,
                 "2 -1 -1 5 2 2 ");

    const GbExpr *is_large =
        expr_binary(*state, GB_OP_GREATER, GB_TYPE_BOOLEAN, ten_over_n(*state), number(*state, 2));
    assert_gives(*state,
                 expr_binary(*state, GB_OP_AND, GB_TYPE_BOOLEAN, n_is_not_zero(*state), is_large),
                 all_rows, "0 0 null 1 0 0 ");
    assert_gives(
        *state, expr_binary(*state, GB_OP_COALESCE, GB_TYPE_INTEGER, n(*state), ten_over_n(*state)),
        all_rows, "5 0 null 2 5 5 ");
}

/* Groups `column` by itself, and totals `summed`. */
static GbChunk condense_with_total(GbArena *arena, GbVector summed)
{
    GbPlan plan = {.is_total = (bool[]){false, true}};
    ARRAY_PUSH(arena, &plan.columns, n(arena));
    ARRAY_PUSH(arena, &plan.columns, n(arena));
    return condense(arena, &plan, (GbChunk){all_rows.count, (GbVector[]){column, summed}});
}

static void equal_rows_condense_into_weights_and_totals(void **state)
{
    GbVector sevens = {.entry_count = 6, .integers = (const int64_t[]){7, 7, 7, 7, 7, 7}};
    GbChunk chunk = condense_with_total(*state, sevens);
    assert_int_equal(chunk.row_count, 4);
    for (size_t row = 0; row < chunk.row_count; row++) {
        int64_t weight = vector_row(&chunk.columns[0], GB_TYPE_INTEGER, row).integer == 5 ? 3 : 1;
        assert_int_equal(vector_row(&chunk.columns[1], GB_TYPE_INTEGER, row).integer, 7 * weight);
        assert_int_equal(vector_row(&chunk.columns[2], GB_TYPE_INTEGER, row).integer, weight);
    }
}

static void rows_stay_apart_if_a_total_overflows_or_meets_null(void **state)
{
    GbVector large = {.entry_count = 6, .integers = (const int64_t[]){INT64_MAX, 0, 0, 0, 1, 0}};
    assert_int_equal(condense_with_total(*state, large).row_count, all_rows.count);
    assert_int_equal(condense_with_total(*state, column).row_count, all_rows.count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(only_the_rows_asked_for_can_raise_an_error),
        UNIT_TEST(guards_protect_their_branches),
        UNIT_TEST(equal_rows_condense_into_weights_and_totals),
        UNIT_TEST(rows_stay_apart_if_a_total_overflows_or_meets_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
