#include "../unit.h"

#include <math.h>

#include "executor/compute/casts.h"

static void text_becomes_an_integer_as_in_postgresql(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t value;
        GbErrorKind error;
    } cases[] = {
        {" +12\n", 12, GB_OK},
        {"-2147483648", INT32_MIN, GB_OK},
        {"1_000", 1000, GB_OK},
        {"0x_1F", 31, GB_OK},
        {"-0B101", -5, GB_OK},
        {"017", 17, GB_OK},
        {"2147483648", 0, GB_ERROR_OUT_OF_RANGE},
        {"99999999999x", 0, GB_ERROR_OUT_OF_RANGE},
        {"", 0, GB_ERROR_BAD_CAST},
        {"_1", 0, GB_ERROR_BAD_CAST},
        {"1_", 0, GB_ERROR_BAD_CAST},
        {"1__0", 0, GB_ERROR_BAD_CAST},
        {"0x", 0, GB_ERROR_BAD_CAST},
        {"1.0", 0, GB_ERROR_BAD_CAST},
        {"- 1", 0, GB_ERROR_BAD_CAST},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        GbError error = {0};
        int64_t value = 0;
        cast_text_to_integer(bytes_of(cases[i].text), &gb_int4, &value, &error);
        assert_int_equal(error.kind, cases[i].error);
        assert_int_equal(value, cases[i].value);
    }
}

static void doubles_round_half_to_even_within_range(void **state)
{
    (void)state;
    GbError error;
    int64_t value = 0;
    assert_true(cast_double_to_integer(2.5, &gb_bigint, &value, &error));
    assert_int_equal(value, 2);
    assert_true(cast_double_to_integer(-0x1p63, &gb_bigint, &value, &error));
    assert_true(value == INT64_MIN);
    assert_false(cast_double_to_integer(0x1p63, &gb_bigint, &value, &error));
    assert_false(cast_double_to_integer(NAN, &gb_int4, &value, &error));
}

static void text_becomes_a_double_as_in_postgresql(void **state)
{
    GbError error;
    double value = 0;
    assert_true(cast_text_to_double(*state, bytes_of(" 1e-320 "), &value, &error));
    assert_true(value > 0);
    assert_true(cast_text_to_double(*state, bytes_of("-Infinity"), &value, &error));
    assert_true(isinf(value));

    assert_false(cast_text_to_double(*state, bytes_of("1e-400"), &value, &error));
    assert_int_equal(error.kind, GB_ERROR_OUT_OF_RANGE);
    assert_false(cast_text_to_double(*state, bytes_of("1,5"), &value, &error));
    assert_int_equal(error.kind, GB_ERROR_BAD_CAST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(text_becomes_an_integer_as_in_postgresql),
        UNIT_TEST(doubles_round_half_to_even_within_range),
        UNIT_TEST(text_becomes_a_double_as_in_postgresql),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
