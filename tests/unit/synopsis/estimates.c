/* What the planner is told. */
#include <math.h>

#include "atoms.h"

enum {
    ROWS = 10000,
};

/* Users are drawn from 3,000 that start at `first_user`. */
static Sealed seal_visits(Shelf *shelf, int first_user)
{
    GbRandom random = {(uint64_t)first_user};
    GbBuffer lines = {.arena = shelf->arena};
    for (int row = 0; row < ROWS; row++) {
        buffer_printf(&lines, "{\"user\":%d,\"kind\":\"k%d\"",
                      first_user + (int)random_below(&random, 3000),
                      row % 10 ? 0 : first_user + (row % 30));
        if (row % 2)
            buffer_printf(&lines, ",\"wait\":%d", (int)exp(random_fraction(&random) * 16));
        buffer_append_string(&lines, "}\n");
    }
    return shelf_seal(shelf, sample_events(shelf->arena, buffer_string(&lines)), 1000);
}

static void assert_near(double estimate, double truth, double tolerance)
{
    if (fabs(estimate - truth) > tolerance * truth)
        fail_msg("estimated %g for %g", estimate, truth);
}

static void assert_selectivity(GbArena *arena, const Sealed *sealed, const GbExpr *filter,
                               double tolerance)
{
    assert_near(summary_selectivity(arena, &sealed->ref, filter) * ROWS,
                (double)sealed_count_matches(sealed, 0, ROWS, filter), tolerance);
}

static void selectivity_is_near_the_truth(void **state)
{
    Shelf *shelf = *state;
    GbArena *arena = shelf->arena;
    Sealed sealed = seal_visits(shelf, 1);

    const GbExpr *usual = compare_text(arena, "/kind", GB_OP_EQUAL, "k0");
    const GbExpr *slow = compare_integer(arena, "/wait", GB_OP_GREATER, 3000);
    const GbExpr *wait = field_at(arena, "/wait", GB_READ_BIGINT);
    assert_selectivity(arena, &sealed, usual, 1e-9);
    assert_selectivity(arena, &sealed, expr_unary(arena, GB_OP_IS_NULL, GB_TYPE_BOOLEAN, wait),
                       1e-9);
    assert_selectivity(arena, &sealed, compare_integer(arena, "/user", GB_OP_LESS, 0), 0);
    assert_selectivity(arena, &sealed, slow, 0.15);
    assert_selectivity(arena, &sealed, expr_unary(arena, GB_OP_NOT, GB_TYPE_BOOLEAN, slow), 0.15);
    assert_selectivity(arena, &sealed, combine(arena, GB_OP_OR, usual, slow), 0.15);
    assert_selectivity(
        arena, &sealed,
        combine(arena, GB_OP_AND, slow, compare_integer(arena, "/wait", GB_OP_LESS, 60000)), 0.25);
    assert_near(
        summary_selectivity(arena, &sealed.ref, compare_integer(arena, "/user", GB_OP_EQUAL, 7)),
        1.0 / 3000, 0.3);
}

static void distinct_values_merge_across_segments(void **state)
{
    Shelf *shelf = *state;
    GbSegmentRef refs[] = {seal_visits(shelf, 1).ref, seal_visits(shelf, 1501).ref};
    GbField user = {bytes_of("/user"), GB_READ_BIGINT};
    GbField kind = {bytes_of("/kind"), GB_READ_TEXT};
    GbField nowhere = {bytes_of("/nowhere"), GB_READ_TEXT};

    assert_near(summary_distinct(shelf->arena, refs, 1, user), 2900, 0.25);
    assert_near(summary_distinct(shelf->arena, refs, 2, user), 4400, 0.25);
    assert_near(summary_distinct(shelf->arena, refs, 2, kind), 7, 0);
    assert_near(summary_distinct(shelf->arena, refs, 2, nowhere), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELF_TEST(selectivity_is_near_the_truth),
        SHELF_TEST(distinct_values_merge_across_segments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
