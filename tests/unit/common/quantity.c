#include "../unit.h"

#include "common/clock.h"
#include "common/limits.h"
#include "common/quantity.h"

static void counts_may_separate_thousands(void **state)
{
    (void)state;
    GbError error;
    uint64_t count;
    const char *const millions[] = {"1000000", "1_000_000", "1,000,000"};
    for (size_t i = 0; i < COUNT_OF(millions); i++) {
        assert_true(quantity_parse_count(millions[i], &count, &error));
        assert_int_equal(count, 1000000);
    }

    const char *const wrong[] = {"", "-1", "1,5", "1.0", "10x", "99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(quantity_parse_count(wrong[i], &count, &error));
}

static void sizes_take_any_usual_unit(void **state)
{
    GbError error;
    uint64_t bytes;
    const char *const same[] = {"1572864", "1536k", "1.5MiB", "1.5 mb"};
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        assert_true(quantity_parse_size(same[i], &bytes, &error));
        assert_int_equal(bytes, 1536 * GB_KIB);
    }
    assert_string_equal(quantity_format_size(*state, 1536 * GB_KIB), "1.5 MiB");
    assert_string_equal(quantity_format_size(*state, 1023), "1023 B");

    const char *const wrong[] = {"", "MiB", "-1k", "0x10", "1e3", "1.2.3k", "9999999999TB"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(quantity_parse_size(wrong[i], &bytes, &error));
}

static void durations_need_a_unit_unless_zero(void **state)
{
    (void)state;
    GbError error;
    int64_t duration;
    assert_true(quantity_parse_duration("1.5h", &duration, &error));
    assert_int_equal(duration, 90 * GB_MINUTE);
    assert_true(quantity_parse_duration("7 days", &duration, &error));
    assert_int_equal(duration, 7 * GB_DAY);
    assert_true(quantity_parse_duration("2w", &duration, &error));
    assert_int_equal(duration, 14 * GB_DAY);
    assert_true(quantity_parse_duration("1y", &duration, &error));
    assert_int_equal(duration, 365 * GB_DAY);
    assert_true(quantity_parse_duration("0", &duration, &error));
    assert_int_equal(duration, 0);
    assert_false(quantity_parse_duration("30", &duration, &error));
}

static void only_one_of_a_thing_is_singular(void **state)
{
    (void)state;
    GbArena *arena = arena_create();
    assert_string_equal(quantity_format_count(arena, 0, "request"), "0 requests");
    assert_string_equal(quantity_format_count(arena, 1, "request"), "1 request");
    arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(counts_may_separate_thousands),
        UNIT_TEST(sizes_take_any_usual_unit),
        UNIT_TEST(durations_need_a_unit_unless_zero),
        UNIT_TEST(only_one_of_a_thing_is_singular),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
