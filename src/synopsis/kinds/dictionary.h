/* Every distinct value of a field with its count, which makes any atom's verdict exact. */
#pragma once

#include "synopsis/kind.h"
#include "synopsis/summary.h"

/* One datum for each stored value, so two may be equal. False if there is no dictionary. */
bool dictionary_read(GbArena *arena, const GbSummary *summary, GbReading reading,
                     GbValueCounts *counts);

typedef struct {
    uint64_t rows[GB_UNKNOWN + 1]; /* by the atom's truth value for them */
} GbTruthCounts;

/* False if there is no dictionary. */
bool dictionary_count(GbArena *arena, const GbSummary *summary, const GbExpr *atom,
                      GbTruthCounts *counts);
