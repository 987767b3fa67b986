/*
 * Which expressions a rollup can stand in for, and what they are over its cells.
 *
 * Any expression of dimensions has the same value for a cell as for each of its rows. So has a test
 * or a bucket of event_time, unless one of its edges falls inside the cell. A measure may only be
 * aggregated as it is, perhaps under a FILTER or a CASE on such expressions.
 */
#pragma once

#include "synopsis/kinds/rollup/cells.h"

typedef enum {
    GB_INPUT_DIMENSION,
    GB_INPUT_MEASURE,
    GB_INPUT_TIME, /* any that the cell's rows can have */
    GB_INPUT_ROWS,
} GbCellInputKind;

/* A column that a rewritten expression reads. */
typedef struct {
    GbCellInputKind kind;
    size_t number;       /* of the dimension or the measure */
    GbReading reading;   /* of a dimension */
    GbCellFigure figure; /* of a measure */
} GbCellInput;

/* Start with the first two. */
typedef struct {
    GbArena *arena;
    GbRollup rollup;

    bool learns; /* the rollup is given the fields that it lacks */
    bool failed;
    GB_ARRAY(GbCellInput) inputs; /* numbered as GB_OP_COLUMN has them */
    GbExprList time_uses;         /* the tests and buckets of event_time, as they were */
} GbCellRewrite;

/* `use` is the aggregate that takes the expression, or GB_OP_COLUMN for a key or a condition. */
const GbExpr *cells_rewrite(GbCellRewrite *rewrite, const GbExpr *expr, GbOp use);

bool rollup_serves(GbArena *arena, const GbRollup *rollup, const GbQuery *query);

/* Adds to the rollup what it takes to serve the query. False, with no change, if none can. */
bool rollup_extend(GbArena *arena, GbRollup *rollup, const GbQuery *query);
