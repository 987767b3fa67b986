#include "../unit.h"

#include "common/runs.h"

enum {
    DOMAIN = 10,
};

/* Each member as a run of its own, backwards and twice. */
static GbRuns runs_of_bits(GbArena *arena, unsigned bits)
{
    GbRuns runs = {0};
    for (int i = (2 * DOMAIN) - 1; i >= 0; i--) {
        if (bits & (1U << (i % DOMAIN)))
            ARRAY_PUSH(arena, &runs, (GbRun){i % DOMAIN, i % DOMAIN});
    }
    runs_settle(&runs);
    return runs;
}

static void every_small_set_answers_as_its_bits_do(void **state)
{
    for (unsigned bits = 0; bits < 1U << DOMAIN; bits++) {
        GbRuns runs = runs_of_bits(*state, bits);
        for (int first = 0; first < DOMAIN; first++) {
            for (int last = first; last < DOMAIN; last++) {
                unsigned asked = (2U << last) - (1U << first);
                assert_int_equal(runs_meet(&runs, (GbRun){first, last}), (bits & asked) != 0);
                assert_int_equal(runs_cover(&runs, (GbRun){first, last}), (bits & asked) == asked);
            }
        }
    }
}

static void nested_and_extreme_runs_survive_the_wire(void **state)
{
    GbRun given[] = {{7, INT64_MAX}, {9, 12}, {INT64_MIN, -3}, {INT64_MIN, -5}, {0, 0}};
    GbRuns runs = {given, COUNT_OF(given), COUNT_OF(given)};
    runs_settle(&runs);

    GbBuffer wire = {.arena = *state};
    runs_encode(&wire, &runs);
    GbCursor cursor = cursor_over(buffer_bytes(&wire));
    GbRuns decoded = runs_decode(*state, &cursor);

    const GbRun wanted[] = {{INT64_MIN, -3}, {0, 0}, {7, INT64_MAX}};
    assert_true(cursor_finished(&cursor));
    assert_int_equal(decoded.count, COUNT_OF(wanted));
    assert_memory_equal(decoded.items, wanted, sizeof(wanted));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(every_small_set_answers_as_its_bits_do),
        UNIT_TEST(nested_and_extreme_runs_survive_the_wire),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
