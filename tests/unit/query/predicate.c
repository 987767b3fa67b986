#include "../unit.h"

#include "common/random.h"
#include "event/path.h"
#include "query/predicate.h"

enum {
    VALUE_COUNT = 8,
};

static GbDatum draw_value(GbRandom *random)
{
    return (GbDatum){
        .is_null = random_below(random, 10) == 0,
        .integer = (int64_t)random_below(random, VALUE_COUNT),
    };
}

static const GbExpr *draw_predicate(GbArena *arena, GbRandom *random, int depth)
{
    const GbExpr *time = expr_field(arena, (GbField){bytes_of(GB_PATH_EVENT_TIME), GB_READ_TIME});
    GbDatum values[] = {draw_value(random), draw_value(random)};

    uint64_t kind = random_below(random, depth > 0 ? 7 : 3);
    if (kind == 0)
        return expr_in(arena, time, values, random_below(random, 3));
    if (kind < 3) {
        GbOp comparison = (GbOp)(GB_OP_EQUAL + random_below(random, 6));
        const GbExpr *constant = expr_constant(arena, GB_TYPE_TIME, values[0]);
        return expr_binary(arena, comparison, GB_TYPE_BOOLEAN, constant, time);
    }

    const GbExpr *first = draw_predicate(arena, random, depth - 1);
    if (kind < 5)
        return expr_unary(arena, kind == 3 ? GB_OP_NOT : GB_OP_IS_TRUE, GB_TYPE_BOOLEAN, first);
    return expr_binary(arena, kind == 5 ? GB_OP_AND : GB_OP_OR, GB_TYPE_BOOLEAN, first,
                       draw_predicate(arena, random, depth - 1));
}

static GbTruths judge_span(void *context, const GbExpr *atom)
{
    const GbTimeSpan *span = context;
    return atom_test_range(atom, (GbDatum){.integer = span->first},
                           (GbDatum){.integer = span->last});
}

static void ranges_and_spans_cover_every_row(void **state)
{
    GbRandom random = {2};
    size_t decided = 0;
    for (int round = 0; round < 20000; round++) {
        arena_reset(*state);
        const GbExpr *predicate = draw_predicate(*state, &random, 3);
        GbTimeSpan passing = filter_time_span(predicate);

        GbTimeSpan range = {.first = (int64_t)random_below(&random, VALUE_COUNT)};
        range.last = range.first + 1 + (int64_t)random_below(&random, 3);
        GbTruths possible = predicate_truths(predicate, judge_span, &range);
        decided += possible == GB_TRUE || !(possible & GB_TRUE);

        for (int64_t time = range.first; time <= range.last; time++) {
            GbTruths truth = predicate_truths(predicate, judge_span, &(GbTimeSpan){time, time});
            assert_int_equal(possible & truth, truth);
            assert_true(truth != GB_TRUE || (passing.first <= time && time <= passing.last));
        }
    }
    assert_true(decided > 5000);
}

static void logic_is_three_valued(void **state)
{
    (void)state;
    assert_int_equal(truths_and(GB_UNKNOWN, GB_FALSE), GB_FALSE);
    assert_int_equal(truths_and(GB_UNKNOWN, GB_TRUE), GB_UNKNOWN);
    assert_int_equal(truths_or(GB_UNKNOWN, GB_TRUE), GB_TRUE);
    assert_int_equal(truths_or(GB_UNKNOWN, GB_FALSE), GB_UNKNOWN);
    assert_int_equal(truths_not(GB_UNKNOWN | GB_FALSE), GB_UNKNOWN | GB_TRUE);
    assert_int_equal(truths_and(GB_TRUE | GB_FALSE, GB_UNKNOWN), GB_UNKNOWN | GB_FALSE);
    assert_int_equal(truths_is_true(GB_UNKNOWN), GB_FALSE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(ranges_and_spans_cover_every_row),
        UNIT_TEST(logic_is_three_valued),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
