#include "../unit.h"

#include "common/random.h"
#include "lifecycle/building/merge_plan.h"
#include "lifecycle/building/order.h"

static const GbMergePolicy automatic = {1000, 1000000, 8, false, 0};
static const GbMergePolicy requested = {1000, 1000000, 8, true, 0};

static GbSmallSegments of_sizes(GbArena *arena, const uint64_t *sizes, size_t count)
{
    GbSmallSegments segments = {0};
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(arena, &segments, (GbSmallSegment){.id = (int64_t)i, .row_count = sizes[i]});
    return segments;
}

#define SIZES(...)                                                                                 \
    of_sizes(*state, (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))

static void waits_for_enough_of_a_like_size(void **state)
{
    assert_int_equal(merge_plan(*state, &automatic, SIZES(1, 1, 1, 1, 1, 1, 1)).count, 0);
    assert_int_equal(merge_plan(*state, &automatic, SIZES(90, 1, 1, 1, 1, 1, 1, 1)).count, 0);
    assert_int_equal(merge_plan(*state, &requested, SIZES(90, 1)).count, 2);
    assert_int_equal(merge_plan(*state, &requested, SIZES(90)).count, 0);

    GbIdList ids = merge_plan(*state, &automatic, SIZES(90, 1, 1, 1, 1, 1, 1, 1, 1));
    assert_int_equal(ids.count, 8);
    for (size_t i = 0; i < ids.count; i++)
        assert_int_not_equal(ids.items[i], 0);
}

static void stays_within_a_full_segment(void **state)
{
    assert_int_equal(merge_plan(*state, &automatic, SIZES(400, 400, 400)).count, 2);

    GbSmallSegments heavy = SIZES(1, 1, 1, 1);
    for (size_t i = 0; i < heavy.count; i++)
        heavy.items[i].memory_bytes = 300000;
    assert_int_equal(merge_plan(*state, &automatic, heavy).count, 3);
}

static void crosses_no_family_and_no_long_gap(void **state)
{
    GbSmallSegments segments = SIZES(1, 1, 1, 1);
    segments.items[0].family = -1;
    segments.items[3].min_time = segments.items[3].max_time = GB_STRAGGLER_GAP;

    GbIdList ids = merge_plan(*state, &requested, segments);
    assert_int_equal(ids.count, 2);
    assert_int_equal(ids.items[0], 1);
}

/* Carries out one merge on segments whose ids are their places, and gives the rows it wrote. */
static uint64_t merge_once(GbArena *arena, const GbMergePolicy *policy, GbSmallSegments *segments)
{
    GbSmallSegments offered = {0};
    for (size_t i = 0; i < segments->count; i++) {
        segments->items[i].id = (int64_t)i;
        ARRAY_PUSH(arena, &offered, segments->items[i]);
    }

    GbIdList ids = merge_plan(arena, policy, offered);
    uint64_t written = 0;
    for (size_t i = 0; i < ids.count; i++) {
        written += segments->items[ids.items[i]].row_count;
        segments->items[ids.items[i]].row_count = 0;
    }
    if (ids.count > 0 && 2 * written < policy->full_events)
        segments->items[ids.items[0]].row_count = written;

    size_t kept = 0;
    for (size_t i = 0; i < segments->count; i++) {
        if (segments->items[i].row_count > 0)
            segments->items[kept++] = segments->items[i];
    }
    segments->count = kept;
    return written;
}

static void a_trickle_is_rewritten_a_few_times_and_leaves_few_segments(void **state)
{
    const GbMergePolicy policy = {1 << 20, 1 << 30, 8, false, 0};
    GbArena *scratch = arena_create();
    GbRandom random = {1};
    GbSmallSegments segments = {0};
    uint64_t sealed = 0;
    uint64_t rewritten = 0;

    for (int seal = 0; seal < 20000; seal++) {
        uint64_t rows = 1 + random_below(&random, 200);
        ARRAY_PUSH(*state, &segments, (GbSmallSegment){.row_count = rows});
        sealed += rows;
        rewritten += merge_once(scratch, &policy, &segments);
        assert_uint_in_range(segments.count, 0, 40);
        arena_reset(scratch);
    }
    assert_uint_in_range(rewritten, sealed, 6 * sealed);
    arena_destroy(scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(waits_for_enough_of_a_like_size),
        UNIT_TEST(stays_within_a_full_segment),
        UNIT_TEST(crosses_no_family_and_no_long_gap),
        UNIT_TEST(a_trickle_is_rewritten_a_few_times_and_leaves_few_segments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
