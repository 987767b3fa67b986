/* What hot and sealed blocks each do in their own way. A GbBlock is the first member of either. */
#pragma once

#include "segment/block.h"

struct GbBlock {
    /* NULL if there is nothing to fetch. */
    bool (*fetch)(GbBlock *block, const GbField *fields, size_t count, GbError *error);

    /* For at least one row, and a path no deeper than GB_MAX_PATH_DEPTH. */
    bool (*read)(GbArena *arena, GbBlock *block, GbField field, GbRows rows, GbVector *vector,
                 GbError *error);
};
