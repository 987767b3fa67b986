/* What the catalog counts of a segment's events, so that it never has to read them for it. */
#pragma once

#include "event/pivot.h"
#include "ingest/tally.h"

/* The same counts as tally_add_events gives. */
GbKindTally census_kinds(GbArena *arena, const GbPivot *pivot);

/* About the memory that the events take when they are read back. */
uint64_t census_memory(const GbPivot *pivot);
