#include "../unit.h"

#include "common/random.h"
#include "query/assign.h"

enum {
    BLOCK_ROWS = 1000,
    MOST_WORKERS = 9,
    MOST_BLOCKS = 64,
};

static GbTask task_of_segments(GbArena *arena, size_t count, GbRandom *random)
{
    GbTask task = {0};
    for (size_t i = 0; i < count; i++) {
        uint64_t blocks = 1 + random_below(random, MOST_BLOCKS);
        GbSegmentRef segment = {
            .id = (int64_t)i, .row_count = blocks * BLOCK_ROWS, .block_count = blocks};
        ARRAY_PUSH(arena, &task.segments, segment);
    }
    return task;
}

static GbAssignee *draw_workers(GbArena *arena, GbRandom *random, size_t most_threads)
{
    GbAssignee *workers = ARENA_ARRAY(arena, GbAssignee, MOST_WORKERS);
    for (size_t i = 0; i < MOST_WORKERS; i++)
        workers[i] = (GbAssignee){random_next(random), 1 + random_below(random, most_threads)};
    return workers;
}

/* Each block's worker, from 1, at its segment's id times MOST_BLOCKS plus its number. */
static size_t *owners_of_blocks(GbArena *arena, const GbTask *task, const GbAssignee *workers,
                                size_t count)
{
    size_t *owners = ARENA_ARRAY(arena, size_t, task->segments.count *MOST_BLOCKS);
    const GbTask *parts = assign_sources(arena, task, workers, count, 0);
    for (size_t worker = 0; worker < count; worker++) {
        for (size_t i = 0; i < parts[worker].segments.count; i++) {
            const GbSegmentRef *segment = &parts[worker].segments.items[i];
            const bool *is_in_slice = assign_sliced_blocks(arena, segment);
            size_t *owner = &owners[segment->id * MOST_BLOCKS];
            for (size_t block = 0; block < segment->block_count; block++) {
                if (is_in_slice && !is_in_slice[block])
                    continue;
                assert_int_equal(owner[block], 0);
                owner[block] = worker + 1;
            }
        }
    }
    return owners;
}

static size_t count_of(const size_t *owners, size_t count, size_t owner)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += owners[i] == owner;
    return found;
}

static void each_block_goes_to_one_worker_and_none_gets_more_than_its_share(void **state)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        GbRandom random = {seed};
        GbTask task = task_of_segments(*state, 1 + random_below(&random, 20), &random);
        const GbAssignee *workers = draw_workers(*state, &random, 4);
        size_t count = 1 + random_below(&random, MOST_WORKERS);
        const size_t *owners = owners_of_blocks(*state, &task, workers, count);

        size_t threads = 0;
        for (size_t i = 0; i < count; i++)
            threads += workers[i].threads;

        size_t blocks = task_row_count(&task) / BLOCK_ROWS;
        size_t given = 0;
        for (size_t i = 0; i < count; i++) {
            size_t own = count_of(owners, task.segments.count * MOST_BLOCKS, i + 1);
            assert_true(own <= (blocks * workers[i].threads / threads) + 1);
            given += own;
        }
        assert_int_equal(given, blocks);
    }
}

static void a_new_worker_moves_little_more_than_its_own_share(void **state)
{
    GbRandom random = {1};
    GbTask task = task_of_segments(*state, 2000, &random);
    const GbAssignee *workers = draw_workers(*state, &random, 1);
    const size_t *before = owners_of_blocks(*state, &task, workers, MOST_WORKERS - 1);
    const size_t *after = owners_of_blocks(*state, &task, workers, MOST_WORKERS);

    size_t moved = 0;
    for (size_t i = 0; i < task.segments.count * MOST_BLOCKS; i++)
        moved += before[i] != after[i];
    size_t share = task_row_count(&task) / BLOCK_ROWS / MOST_WORKERS;
    assert_true(moved < share * 3 / 2);
}

static void a_span_within_a_segment_reaches_every_worker(void **state)
{
    GbRandom random = {1};
    GbTask task = {0};
    GbSegmentRef segment = {.row_count = MOST_BLOCKS, .block_count = MOST_BLOCKS};
    ARRAY_PUSH(*state, &task.segments, segment);

    const size_t *owners = owners_of_blocks(*state, &task, draw_workers(*state, &random, 1), 4);
    for (size_t worker = 1; worker <= 4; worker++)
        assert_true(count_of(owners, MOST_BLOCKS / 4, worker) >= 2);
}

static void little_work_stays_with_one_worker(void **state)
{
    GbRandom random = {1};
    GbTask task = task_of_segments(*state, 1, &random);
    const GbTask *parts = assign_sources(*state, &task, draw_workers(*state, &random, 1),
                                         MOST_WORKERS, task_row_count(&task));
    size_t pieces = 0;
    for (size_t i = 0; i < MOST_WORKERS; i++)
        pieces += parts[i].segments.count;
    assert_int_equal(pieces, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(each_block_goes_to_one_worker_and_none_gets_more_than_its_share),
        UNIT_TEST(a_new_worker_moves_little_more_than_its_own_share),
        UNIT_TEST(a_span_within_a_segment_reaches_every_worker),
        UNIT_TEST(little_work_stays_with_one_worker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
