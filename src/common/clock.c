#include "common/clock.h"

#include <errno.h>
#include <time.h>

/* Counting years from 1 March puts the leap day last, and the calendar repeats every 400 years. */
enum {
    DAYS_PER_ERA = 146097,
    DAYS_FROM_YEAR_ZERO_TO_1970 = 719468,
};

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (now.tv_sec * GB_SECOND) + (now.tv_nsec / 1000);
}

int64_t clock_now(void)
{
    return read_clock(CLOCK_REALTIME);
}

int64_t clock_monotonic(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t clock_thread_cpu(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void clock_sleep(int64_t duration)
{
    struct timespec left = {duration / GB_SECOND, duration % GB_SECOND * 1000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

static int64_t days_before_year(int64_t year_of_era)
{
    return (year_of_era * 365) + (year_of_era / 4) - (year_of_era / 100) + (year_of_era / 400);
}

static int64_t days_before_month(int64_t months_since_march)
{
    return ((153 * months_since_march) + 2) / 5;
}

int64_t date_to_days(GbDate date)
{
    int64_t year = date.year - (date.month <= 2);
    int64_t era = floor_divide(year, 400);
    int64_t day_of_era = days_before_year(year - (era * 400)) +
                         days_before_month((date.month + 9) % 12) + date.day - 1;
    return (era * DAYS_PER_ERA) + day_of_era - DAYS_FROM_YEAR_ZERO_TO_1970;
}

GbDate date_from_days(int64_t days)
{
    int64_t era = floor_divide(days + DAYS_FROM_YEAR_ZERO_TO_1970, DAYS_PER_ERA);
    int64_t day_of_era = days + DAYS_FROM_YEAR_ZERO_TO_1970 - (era * DAYS_PER_ERA);

    int64_t year_of_era = day_of_era / 365;
    if (days_before_year(year_of_era) > day_of_era)
        year_of_era--;

    int64_t day_of_year = day_of_era - days_before_year(year_of_era);
    int64_t months_since_march = ((5 * day_of_year) + 2) / 153;
    int month = (int)((months_since_march + 2) % 12) + 1;
    return (GbDate){
        .year = (int)((era * 400) + year_of_era) + (month <= 2),
        .month = month,
        .day = (int)(day_of_year - days_before_month(months_since_march)) + 1,
    };
}
