/*
 * A query that groups or sorts, in two halves whose result is exactly the whole's. Each worker runs
 * the partial query over its part of the events, and one merges the rows of them all.
 *
 *   the whole has               a part returns                  the merge
 *   ORDER BY, LIMIT, OFFSET     its own first rows              sorts them again
 *   count, sum, min, max        the same, for each group        adds, or compares
 *   avg                         a sum and a count               divides their totals
 *   count(DISTINCT)             a row for each value            counts the distinct ones
 *   a percentile                the same, with its frequency    ranks them by frequency
 *
 * HAVING, and the order and limit of groups, are left to the merge.
 */
#pragma once

#include "executor/plan.h"

/* Which outputs of the partial query one result of the whole is made of. */
typedef struct {
    size_t value;
    size_t count; /* of an average or a percentile */
} GbMergeInput;

typedef struct {
    GbQuery partial;

    /* For each result, if it aggregates. If not, the partial outputs are the plan's columns. */
    GbMergeInput *inputs;
} GbSplit;

/* The plan must use DuckDB. */
GbSplit split_plan(GbArena *arena, const GbPlan *plan);
