#include "query/zone.h"

#include "common/clock.h"

enum {
    /* 1 January 1970 was a Thursday. */
    DAYS_FROM_MONDAY_TO_1970 = 3,
};

static size_t period_at(const GbZone *zone, int64_t time)
{
    size_t low = 0;
    size_t high = zone->count;
    while (high - low > 1) {
        size_t middle = low + ((high - low) / 2);
        if (zone->periods[middle].start <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/*
 * The instant at which clocks show `local`. As in PostgreSQL, a time that was skipped or repeated
 * by a change of offset is the later of its two readings.
 */
static int64_t instant_of(const GbZone *zone, int64_t local)
{
    size_t period = period_at(zone, local - GB_DAY);
    int64_t before = local - zone->periods[period].offset;
    if (period + 1 == zone->count)
        return before;

    int64_t change = zone->periods[period + 1].start;
    int64_t after = local - zone->periods[period + 1].offset;
    if (before < change && after < change)
        return before;
    if (before >= change && after >= change)
        return after;
    return before > after ? before : after;
}

static int64_t truncate_days(GbTimeUnit unit, int64_t days)
{
    if (unit == GB_UNIT_DAY)
        return days;
    if (unit == GB_UNIT_WEEK)
        return (floor_divide(days + DAYS_FROM_MONDAY_TO_1970, 7) * 7) - DAYS_FROM_MONDAY_TO_1970;

    static const int months_in[] = {
        [GB_UNIT_MONTH] = 1, [GB_UNIT_QUARTER] = 3, [GB_UNIT_YEAR] = 12};
    GbDate date = date_from_days(days);
    date.month -= (date.month - 1) % months_in[unit];
    date.day = 1;
    return date_to_days(date);
}

int64_t zone_unit_length(GbTimeUnit unit)
{
    static const int64_t lengths[] = {
        [GB_UNIT_MILLISECOND] = GB_MILLISECOND,
        [GB_UNIT_SECOND] = GB_SECOND,
        [GB_UNIT_MINUTE] = GB_MINUTE,
        [GB_UNIT_HOUR] = GB_HOUR,
    };
    return unit < GB_UNIT_DAY ? lengths[unit] : GB_DAY;
}

int64_t zone_truncate(const GbZone *zone, GbTimeUnit unit, int64_t time, int64_t *until)
{
    size_t period = period_at(zone, time);
    int64_t offset = zone->periods[period].offset;
    int64_t length = zone_unit_length(unit);
    int64_t local_units = floor_divide(time + offset, length);

    *until = ((local_units + 1) * length) - offset;
    if (period + 1 < zone->count && zone->periods[period + 1].start < *until)
        *until = zone->periods[period + 1].start;

    /* Below a day the offset stays the event's own; from a day up it is that of the result. */
    if (unit < GB_UNIT_DAY)
        return (local_units * length) - offset;
    return instant_of(zone, truncate_days(unit, local_units) * GB_DAY);
}
