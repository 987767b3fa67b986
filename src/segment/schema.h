/* How a segment presents itself to other readers of Parquet: its column names and properties. */
#pragma once

#include "segment/parquet/footer.h"
#include "segment/plan.h"

/* One for each chunk of a block, without field ids. */
GbParquetColumn *schema_columns(GbArena *arena, const GbSegmentIndex *index);

const char *schema_kind_name(GbColumnKind kind);

/* Everything of the footer but its chunks. */
GbParquetFooter schema_describe(GbArena *arena, const GbSegmentPlan *plan, GbExtent index);
