/* Whether a segment's rows keep its contracts, and agree with what the catalog says of them. */
#pragma once

#include "catalog/verification.h"
#include "lifecycle/building/sealed_rows.h"

/* Gives their ids in the arena. Returns NULL, or the first thing that is wrong. */
const char *verify_rows(GbArena *arena, const GbSealedRows *sealed, const GbSegmentClaims *claims,
                        GbRuns *ids);
