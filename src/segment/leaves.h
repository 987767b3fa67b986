/* Finding a field among leaves that are kept row by row: in a hot batch, or in a residual. */
#pragma once

#include "event/render.h"
#include "segment/vector.h"

/* Leaves of the rows asked for. */
typedef struct {
    size_t count;
    uint32_t *positions; /* of each one's row among those; never falling */
    uint32_t *places;    /* of each one among all the leaves */
    GbLeaf *leaves;
} GbFoundLeaves;

/* Marks the paths that the field's reading needs; NULL if it needs none of them. */
bool *leaves_want(GbArena *arena, GbField field, const GbBytes *paths, size_t path_count);

/*
 * Row i has the leaves from row_starts[i] up to row_starts[i + 1], and `codes` numbers their paths.
 * The caller fills in `leaves`.
 */
GbFoundLeaves leaves_find(GbArena *arena, const uint32_t *row_starts, const uint32_t *codes,
                          const bool *wanted, GbRows rows);
