#include "event/local_zone.h"

#include <stdio.h>

#include <unicode/ucal.h>
#include <unicode/ustring.h>

#include "common/clock.h"

enum {
    NAME_SIZE = 64,
};

GbLocalZone *local_zone_open(const char *name)
{
    char spelling[NAME_SIZE];
    snprintf(spelling, sizeof(spelling), "%s%s", name[0] == '+' || name[0] == '-' ? "GMT" : "",
             name);

    UChar id[NAME_SIZE];
    UChar canonical[NAME_SIZE];
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(id, NAME_SIZE, NULL, spelling, -1, &status);

    /* ucal_open would take a name that it does not know for UTC. */
    ucal_getCanonicalTimeZoneID(id, -1, canonical, NAME_SIZE, &(UBool){0}, &status);
    return (GbLocalZone *)ucal_open(id, -1, "", UCAL_GREGORIAN, &status);
}

void local_zone_close(GbLocalZone *zone)
{
    ucal_close((UCalendar *)zone);
}

int64_t local_zone_to_instant(GbLocalZone *zone, int64_t local)
{
    int32_t standard = 0;
    int32_t summer = 0;
    UErrorCode status = U_ZERO_ERROR;
    ucal_setMillis((UCalendar *)zone, (UDate)floor_divide(local, GB_MILLISECOND), &status);
    ucal_getTimeZoneOffsetFromLocal((UCalendar *)zone, UCAL_TZ_LOCAL_FORMER, UCAL_TZ_LOCAL_LATTER,
                                    &standard, &summer, &status);
    return local - ((standard + summer) * GB_MILLISECOND);
}
