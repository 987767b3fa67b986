/*
 * Takes the place of event/local_zone.c in the module. SQL writes never name a zone for their
 * events, and ICU needs a newer C++ runtime than many servers have loaded.
 */
#include "postgres/bridge.h"

#include "event/local_zone.h"

GbLocalZone *local_zone_open(const char *name)
{
    (void)name;
    return NULL;
}

void local_zone_close(GbLocalZone *zone)
{
    (void)zone;
}

int64_t local_zone_to_instant(GbLocalZone *zone, int64_t local)
{
    (void)zone;
    return local;
}
