/* The zone of times that name none, with its summer time and its history, by ICU. */
#pragma once

#include <stdint.h>

/* Belongs to one thread at a time. */
typedef struct GbLocalZone GbLocalZone;

/* Takes a name such as Europe/Paris, or an offset east of UTC such as +05:30. NULL if unknown. */
GbLocalZone *local_zone_open(const char *name);

/* Accepts NULL. */
void local_zone_close(GbLocalZone *zone);

/*
 * The instant at which the zone's clocks show `local`. A time that they skip or repeat is taken as
 * PostgreSQL takes it: with the offset from before a skip, and from after a repeat.
 */
int64_t local_zone_to_instant(GbLocalZone *zone, int64_t local);
