/* Dealing one block's leaves out to Parquet columns, and what is left to the residual. */
#pragma once

#include "segment/parquet/chunk_writer.h"
#include "segment/plan.h"

typedef struct {
    GbChunkContent values;
    GbChunkContent scales; /* if the column has them */
} GbShreddedColumn;

/* `misfits` gets the leaves that the column cannot hold, in an arena of their own. */
GbShreddedColumn shred_column(GbArena *arena, const GbSegmentPlan *plan, size_t block,
                              size_t column, GbArena *misfit_arena, GbPivotField *misfits);

typedef struct {
    GbChunkContent keys;
    GbChunkContent values;
} GbShreddedResidual;

/* `leaves` has what is left in the block of each of the pivot's fields. */
GbShreddedResidual shred_residual(GbArena *arena, const GbSegmentPlan *plan, size_t block,
                                  const GbPivotField *leaves);

/* One of the three chunks that every block starts with. */
GbChunkContent shred_fixed(GbArena *arena, const GbSegmentPlan *plan, size_t block, size_t chunk);
