#include "../event/sample.h"
#include "../unit.h"

#include <math.h>
#include <stdlib.h>

#include "event/number.h"
#include "segment/decimal.h"

static void assert_same_number(GbValue actual, GbValue expected)
{
    assert_int_equal(actual.type, expected.type);
    assert_int_equal(actual.scale, expected.scale);
    assert_true(actual.integer == expected.integer);
}

static bool fits(GbArena *arena, const char *json)
{
    double real = 0;
    return decimal_to_double(arena, sample_value(arena, json), &real);
}

static void only_numbers_that_come_back_fit(void **state)
{
    assert_true(fits(*state, "1.50"));
    assert_true(fits(*state, "-0.30000000000000004"));
    assert_true(fits(*state, "9007199254740992"));

    assert_false(fits(*state, "0.30000000000000005"));
    assert_false(fits(*state, "9007199254740993"));
    assert_false(fits(*state, "9223372036854775807"));
    assert_false(fits(*state, "1e400"));
    assert_false(fits(*state, "\"1.5\""));
}

static void random_numbers_come_back_by_their_scale_or_by_implication(void **state)
{
    GbRandom random = {1};
    size_t implied_count = 0;

    for (size_t i = 0; i < 200000; i++) {
        uint64_t limit = (uint64_t)number_power_of_ten((unsigned)random_below(&random, 19));
        uint8_t scale = (uint8_t)random_below(&random, GB_MAX_SCALE + 1);
        GbValue value = {
            .type = scale ? GB_VALUE_DECIMAL : GB_VALUE_INTEGER,
            .scale = scale,
            .integer = (int64_t)random_below(&random, 2 * limit) - (int64_t)limit,
        };

        double real = 0;
        if (!decimal_to_double(*state, value, &real)) {
            assert_true(llabs(value.integer) >= number_power_of_ten(15));
            continue;
        }
        assert_same_number(decimal_with_scale(real, scale), value);

        unsigned least_scale = (unsigned)random_below(&random, scale + 1U);
        if (decimal_is_implied(value, least_scale)) {
            assert_same_number(decimal_implied(real, least_scale), value);
            implied_count++;
        }
    }
    assert_true(implied_count > 100000);
}

static void impossible_doubles_and_scales_give_no_value(void **state)
{
    (void)state;
    assert_int_equal(decimal_implied(NAN, 0).type, GB_VALUE_ABSENT);
    assert_int_equal(decimal_implied(1e300, 0).type, GB_VALUE_ABSENT);
    assert_int_equal(decimal_with_scale(INFINITY, 0).type, GB_VALUE_ABSENT);
    assert_int_equal(decimal_with_scale(1e18, 18).type, GB_VALUE_ABSENT);
    assert_int_equal(decimal_with_scale(1, GB_MAX_SCALE + 1).type, GB_VALUE_ABSENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(only_numbers_that_come_back_fit),
        UNIT_TEST(random_numbers_come_back_by_their_scale_or_by_implication),
        UNIT_TEST(impossible_doubles_and_scales_give_no_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
