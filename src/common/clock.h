/* Time. Everywhere in the core, an instant is microseconds since 1970 UTC in an int64_t. */
#pragma once

#include <stdint.h>

#define GB_MILLISECOND INT64_C(1000)
#define GB_SECOND INT64_C(1000000)
#define GB_MINUTE (60 * GB_SECOND)
#define GB_HOUR (60 * GB_MINUTE)
#define GB_DAY (24 * GB_HOUR)

/* A day of the proleptic Gregorian calendar. */
typedef struct {
    int year;
    int month; /* 1 to 12 */
    int day;   /* 1 to 31 */
} GbDate;

int64_t clock_now(void);

/* Microseconds from an arbitrary start, for durations and deadlines. */
int64_t clock_monotonic(void);

/* The microseconds of CPU that this thread has used. */
int64_t clock_thread_cpu(void);

void clock_sleep(int64_t duration);

/* Between a date and days since 1970. */
int64_t date_to_days(GbDate date);
GbDate date_from_days(int64_t days);

/* Division that rounds down rather than toward zero, as buckets of time need. `divisor` > 0. */
static inline int64_t floor_divide(int64_t value, int64_t divisor)
{
    return (value / divisor) - (value % divisor < 0);
}
