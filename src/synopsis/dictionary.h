/* Every distinct value of a field with its count, which makes any atom's verdict exact. */
#pragma once

#include "synopsis/kind.h"
#include "synopsis/summary.h"

/* One datum for each stored value, so two may be equal. False if there is no dictionary. */
bool dictionary_read(GbArena *arena, const GbSummary *summary, GbReading reading,
                     GbValueCounts *counts);
