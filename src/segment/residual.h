/* Reading a block's residual: the map from path to JSON of all that has no column. */
#pragma once

#include "segment/leaves.h"
#include "segment/row_group.h"

/* The leaves that the field needs. Both chunks must have been fetched. */
bool residual_find(GbRowGroup *group, GbField field, GbRows rows, GbFoundLeaves *found,
                   GbError *error);
