#include "../unit.h"

#include <sys/resource.h>

#include "common/parallel.h"
#include "common/priority.h"

enum {
    LANES = 4,
    NICEST = 19,
};

static void note_niceness(void *context, size_t index, size_t lane)
{
    (void)lane;
    int *niceness = context;
    niceness[index] = getpriority(PRIO_PROCESS, 0);
}

static bool note_on_many_threads(void *context, GbError *error)
{
    (void)error;
    parallel_for(LANES, note_niceness, context);
    return true;
}

static bool fail_as_busy(void *context, GbError *error)
{
    (void)context;
    return error_set(error, GB_ERROR_BUSY, "busy");
}

static void only_bulk_work_and_its_threads_are_lowered(void **state)
{
    (void)state;
    int own = getpriority(PRIO_PROCESS, 0);
    int bulk[LANES];
    int small[LANES];
    GbError error;

    assert_true(priority_run(true, note_on_many_threads, bulk, &error));
    assert_true(priority_run(false, note_on_many_threads, small, &error));
    for (size_t i = 0; i < LANES; i++) {
        assert_true(bulk[i] > own || own == NICEST);
        assert_int_equal(small[i], own);
    }
}

static void bulk_work_gives_its_error_to_the_caller(void **state)
{
    (void)state;
    GbError error = {0};
    assert_false(priority_run(true, fail_as_busy, NULL, &error));
    assert_int_equal(error.kind, GB_ERROR_BUSY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(only_bulk_work_and_its_threads_are_lowered),
        UNIT_TEST(bulk_work_gives_its_error_to_the_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
