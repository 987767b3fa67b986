/* What the synopsis objects prove about the blocks of segments. */
#pragma once

#include "store/cache.h"
#include "synopsis/summary.h"

typedef struct {
    GbVerdict *blocks; /* one for each block of the segment */
    bool unusable;     /* a synopsis was missing, damaged or of an unknown version */
    GbSynopsisEffect effects[GB_MAX_SYNOPSIS_KINDS];
} GbBlockVerdicts;

/*
 * Fills verdicts[i] for segments[i]. Reads only what the summaries left undecided, for all the
 * segments together. It fails only if the store cannot be reached or the query is canceled.
 */
bool prune_blocks(GbArena *arena, GbCache *cache, const GbSegmentRef *segments, size_t count,
                  const GbExpr *filter, GbBlockVerdicts *verdicts, GbIo *io, GbError *error);
