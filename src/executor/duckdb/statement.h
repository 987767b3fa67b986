/* DuckDB's part of a plan as SQL, over the table function's columns c0, c1... */
#pragma once

#include "executor/merge/split.h"

#define GB_SCAN_FUNCTION "gobble_scan"

/* A sum of doubles that overflows raises this, as DuckDB's "invalid input". */
#define GB_SUM_OVERFLOW "value out of range: overflow"

const char *statement_of_plan(GbArena *arena, const GbPlan *plan);

/* The same results, from the outputs of the partial query. */
const char *statement_of_merge(GbArena *arena, const GbPlan *plan, const GbSplit *split);

/* What the two have in common. The first is for a column that DuckDB aggregates as we do, or not.
 */
void statement_print_plain(GbBuffer *sql, GbOp op, size_t column);
void statement_print_double_sum(GbBuffer *sql, size_t column, bool may_be_infinite);
void statement_print_clauses(GbBuffer *sql, const GbPlan *plan);
