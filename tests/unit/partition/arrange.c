#include "../unit.h"

#include <inttypes.h>

#include "../event/sample.h"
#include "partition/arrange.h"

/* Each part as its partition and its rows' numbers. A `cut` above 0 starts a second run. */
static const char *arranged(GbArena *arena, const GbKeyPolicy *policy, const char *ndjson,
                            size_t cut)
{
    const GbEvents *events = sample_events(arena, ndjson);
    size_t count = events_count(events);
    GbEventRef *rows = ARENA_ARRAY(arena, GbEventRef, count);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = (GbEventRef){.events = events, .index = i};

    GbParts runs = {0};
    if (cut > 0)
        ARRAY_PUSH(arena, &runs, (GbPart){.rows = rows, .count = cut});
    ARRAY_PUSH(arena, &runs, (GbPart){.rows = rows + cut, .count = count - cut});
    GbParts parts = arrange_rows(arena, policy, runs);

    GbBuffer out = {.arena = arena};
    for (const GbPart *part = parts.items; part < parts.items + parts.count; part++) {
        const char *partition = partition_json(arena, part->partition);
        buffer_append_string(&out, partition ? partition : "any");
        for (size_t row = 0; row < part->count; row++)
            buffer_printf(&out, " %" PRIu32, part->rows[row].index);
        buffer_put_u8(&out, ';');
    }
    return buffer_string(&out);
}

static const char *const letters = "{\"k\": \"a\"}\n{\"k\": \"b\"}\n{\"k\": \"c\"}\n"
                                   "{\"k\": \"b\"}\n{\"k\": \"a\"}\n{\"k\": \"b\"}\n";

static void without_keys_nothing_moves(void **state)
{
    GbKeyPolicy policy = {.max_partitions = 1};
    assert_string_equal(arranged(*state, &policy, letters, 2), "any 0 1;any 2 3 4 5;");
}

static void the_smallest_partitions_overflow(void **state)
{
    GbKeyPolicy policy = {.partition_by = {1, {{bytes_of("/k"), 0}}}, .max_partitions = 3};
    assert_string_equal(arranged(*state, &policy, letters, 0),
                        "{\"/k\": \"b\"} 1 3 5;{\"/k\": \"a\"} 0 4;{\"/k\": \"c\"} 2;");

    policy.max_partitions = 2;
    assert_string_equal(arranged(*state, &policy, letters, 1),
                        "any 0;{\"/k\": \"b\"} 1 3 5;any 2 4;");

    policy.max_partitions = 1;
    assert_string_equal(arranged(*state, &policy, letters, 0), "any 0 1 2 3 4 5;");
}

static void clustering_sorts_by_type_and_value(void **state)
{
    GbKeyPolicy policy = {.cluster_by = {1, {{bytes_of("/k"), 0}}}, .max_partitions = 1};
    const char *mixed = "{\"k\": [1]}\n{\"k\": \"b\"}\n{\"k\": 10}\n{\"k\": 9.5}\n{\"k\": \"ab\"}\n"
                        "{\"k\": true}\n{\"k\": null}\n{}\n{\"k\": -3}\n{\"k\": 10}\n";
    assert_string_equal(arranged(*state, &policy, mixed, 0), "any 7 6 5 8 3 2 9 4 1 0;");
}

static void the_first_cluster_key_decides_first(void **state)
{
    GbKeyPolicy policy = {.cluster_by = {2, {{bytes_of("/a"), 0}, {bytes_of("/b"), 0}}},
                          .max_partitions = 1};
    const char *pairs = "{\"a\": 2, \"b\": 1}\n{\"a\": 1, \"b\": 2}\n"
                        "{\"a\": 1, \"b\": 1}\n{\"a\": 1, \"b\": 2}\n";
    assert_string_equal(arranged(*state, &policy, pairs, 0), "any 2 1 3 0;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(without_keys_nothing_moves),
        UNIT_TEST(the_smallest_partitions_overflow),
        UNIT_TEST(clustering_sorts_by_type_and_value),
        UNIT_TEST(the_first_cluster_key_decides_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
