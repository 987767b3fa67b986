/* Making the value at a path out of the places where its parts are stored. */
#pragma once

#include "segment/leaves.h"

typedef struct {
    GbBytes path;
    GbValueVector values;
} GbInnerColumn;

/* All for the same rows. A row has a value at the path, or leaves inside it, or neither. */
typedef struct {
    GbValueVector column; /* the column at the path; zeroed if there is none */
    GbInnerColumn *inner; /* the columns inside it, in path_compare order */
    size_t inner_count;
    GbFoundLeaves loose; /* the other leaves at or inside it */
} GbPathParts;

/* Objects are right only as far as the field's reading can tell. */
GbValueVector assemble_values(GbArena *arena, GbField field, const GbPathParts *parts,
                              size_t row_count);
