#include "../unit.h"

#include <time.h>

#include "common/clock.h"

static void dates_agree_with_the_c_library(void **state)
{
    (void)state;
    for (int64_t days = -800000; days < 3000000; days += days < 0 || days > 60000 ? 7 : 1) {
        time_t seconds = days * 86400;
        struct tm expected;
        gmtime_r(&seconds, &expected);

        GbDate date = date_from_days(days);
        assert_int_equal(date.year, expected.tm_year + 1900);
        assert_int_equal(date.month, expected.tm_mon + 1);
        assert_int_equal(date.day, expected.tm_mday);
        assert_int_equal(date_to_days(date), days);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(dates_agree_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
