/* How a segment presents itself to other readers of Parquet: its column names and properties. */
#pragma once

#include "segment/parquet/footer.h"
#include "segment/plan.h"

/* Everything of the footer but its chunks. */
GbParquetFooter schema_describe(GbArena *arena, const GbSegmentPlan *plan, GbExtent index);
