/* Reading a field's own Parquet column. Its chunks must have been fetched. */
#pragma once

#include "segment/row_group.h"
#include "segment/vector.h"

/* Whether the column's Parquet values are, as they stand, what the reading gives. */
bool column_suits(const GbColumn *column, GbReading reading);

/* Turns them back into the JSON values that they stand for. */
bool column_read_values(GbRowGroup *group, const GbColumn *column, GbRows rows,
                        GbValueVector *values, GbError *error);
