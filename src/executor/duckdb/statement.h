/* DuckDB's part of a plan as SQL, over the table function's columns c0, c1... */
#pragma once

#include "executor/plan.h"

#define GB_SCAN_FUNCTION "gobble_scan"

/* A sum of doubles that overflows raises this, as DuckDB's "invalid input". */
#define GB_SUM_OVERFLOW "value out of range: overflow"

const char *statement_of_plan(GbArena *arena, const GbPlan *plan);
