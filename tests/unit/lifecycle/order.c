#include "../unit.h"

#include "common/clock.h"
#include "common/random.h"
#include "lifecycle/building/order.h"

#define YEAR (366 * GB_DAY)

static void sorts_by_time_then_id(void **state)
{
    GbRandom random = {1};
    for (int round = 0; round < 300; round++) {
        size_t count = random_below(&random, 700);
        uint64_t jitter = UINT64_C(1) << random_below(&random, 12);
        int64_t *times = ARENA_ARRAY(*state, int64_t, count);
        GbEventRef *rows = ARENA_ARRAY(*state, GbEventRef, count);
        for (size_t i = 0; i < count; i++) {
            times[i] = (int64_t)(i / 3) - (int64_t)random_below(&random, jitter);
            rows[i] = (GbEventRef){.time = times[i], .id = (int64_t)i};
        }

        order_by_time(rows, count);

        for (size_t i = 0; i < count; i++)
            assert_int_equal(rows[i].time, times[rows[i].id]);
        for (size_t i = 1; i < count; i++)
            assert_true(rows[i - 1].time < rows[i].time ||
                        (rows[i - 1].time == rows[i].time && rows[i - 1].id < rows[i].id));
    }
}

/* Rows `step` apart, as the sizes of the runs that they are cut into, once some are moved. */
static const char *cut(GbArena *arena, size_t count, int64_t step, int64_t first_moved_by,
                       int64_t last_moved_by)
{
    GbEventRef *rows = ARENA_ARRAY(arena, GbEventRef, count);
    for (size_t i = 0; i < count; i++)
        rows[i].time = (int64_t)i * step;
    rows[0].time -= first_moved_by;
    rows[count - 1].time += last_moved_by;

    GbRowRun runs[GB_MAX_SEGMENT_CUTS];
    size_t run_count = order_cut_outliers(rows, count, runs);

    GbBuffer sizes = {.arena = arena};
    const GbEventRef *next = rows;
    for (size_t i = 0; i < run_count; i++) {
        assert_ptr_equal(runs[i].rows, next);
        next += runs[i].count;
        buffer_printf(&sizes, "%s%zu", i ? " " : "", runs[i].count);
    }
    return buffer_string(&sizes);
}

static void far_outliers_are_set_apart(void **state)
{
    assert_string_equal(cut(*state, 3, 0, 25 * YEAR, 170 * YEAR), "1 1 1");
    assert_string_equal(cut(*state, 2, 0, 25 * YEAR, 0), "1 1");
    assert_string_equal(cut(*state, 1000, GB_SECOND, 10 * GB_DAY, 0), "1 999");
}

static void ordinary_gaps_are_not(void **state)
{
    assert_string_equal(cut(*state, 1, 0, 0, 0), "1");
    assert_string_equal(cut(*state, 7, GB_DAY, 0, 90 * GB_DAY), "7");
    assert_string_equal(cut(*state, 1000, GB_DAY, 0, 0), "1000");
}

static void scattered_events_make_only_a_handful(void **state)
{
    assert_string_equal(cut(*state, 101, YEAR, 0, 0), "49 1 1 1 49");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(sorts_by_time_then_id),
        UNIT_TEST(far_outliers_are_set_apart),
        UNIT_TEST(ordinary_gaps_are_not),
        UNIT_TEST(scattered_events_make_only_a_handful),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
