#include "../unit.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "executor/turns.h"

enum {
    THREADS = 4,
    MOST_TASKS = 2,
    CROWD = 8,
    TURNS_EACH = 200
};

typedef struct {
    GbShare *share;
    atomic_size_t running;
    atomic_size_t over_share;
    atomic_size_t taken;
} Crowd;

static void *take_turns(void *argument)
{
    Crowd *crowd = argument;
    for (size_t i = 0; i < TURNS_EACH; i++) {
        turn_begin(crowd->share);
        size_t at_once = ++crowd->running;
        if (at_once > THREADS / 2)
            crowd->over_share++;
        sched_yield();
        crowd->running--;
        crowd->taken++;
        turn_end(crowd->share);
    }
    return NULL;
}

static void a_tenant_that_is_alone_has_every_turn_it_asks_for(void **state)
{
    GbTurns *turns = turns_create(*state, THREADS);
    GbShare *share = turns_join(turns, 1, MOST_TASKS);
    assert_non_null(share);

    /* None of them ends first, so one that waited would do so for ever. */
    for (size_t i = 0; i < CROWD; i++)
        turn_begin(share);
    for (size_t i = 0; i < CROWD; i++)
        turn_end(share);
    turns_destroy(turns);
}

static void beside_another_a_tenant_runs_half_the_threads(void **state)
{
    GbTurns *turns = turns_create(*state, THREADS);
    Crowd crowd = {.share = turns_join(turns, 1, MOST_TASKS)};
    GbShare *neighbour = turns_join(turns, 2, MOST_TASKS);
    turn_begin(neighbour);

    pthread_t threads[CROWD];
    for (size_t i = 0; i < CROWD; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, take_turns, &crowd), 0);
    for (size_t i = 0; i < CROWD; i++)
        pthread_join(threads[i], NULL);

    assert_int_equal(crowd.taken, CROWD * TURNS_EACH);
    assert_int_equal(crowd.over_share, 0);
    turn_end(neighbour);
    turns_destroy(turns);
}

static void tasks_are_limited_for_each_tenant(void **state)
{
    GbTurns *turns = turns_create(*state, THREADS);
    GbShare *share = turns_join(turns, 1, MOST_TASKS);
    assert_non_null(turns_join(turns, 1, MOST_TASKS));
    assert_null(turns_join(turns, 1, MOST_TASKS));
    assert_non_null(turns_join(turns, 2, MOST_TASKS));

    turns_leave(share);
    assert_non_null(turns_join(turns, 1, MOST_TASKS));
    turns_destroy(turns);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(a_tenant_that_is_alone_has_every_turn_it_asks_for),
        UNIT_TEST(beside_another_a_tenant_runs_half_the_threads),
        UNIT_TEST(tasks_are_limited_for_each_tenant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
