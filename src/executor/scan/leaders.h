/*
 * For ORDER BY with LIMIT: the best first sort keys seen so far. A row behind all of them cannot
 * be in the result, so its other columns are never built; nor is a block of such rows opened.
 *
 * Keys are compared as ranks: integers where higher comes first. Different keys may share a rank,
 * so rows that tie are kept, and DuckDB does the exact sort. Threads may share the leaders.
 */
#pragma once

#include "executor/compute/evaluate.h"
#include "executor/plan.h"

typedef struct GbLeaders GbLeaders;

/* NULL if the plan has no such limit, or one too large to be worth it. */
GbLeaders *leaders_create(GbArena *arena, const GbPlan *plan);

/* The best rank that rows between these event times can have. Accepts NULL. */
int64_t leaders_best_rank(const GbLeaders *leaders, int64_t min_time, int64_t max_time);

/* The rank below which no row is wanted any more. Accepts NULL. */
int64_t leaders_threshold(const GbLeaders *leaders);

/* Enters rows that passed the filter, and narrows them to those still in the running. */
bool leaders_enter(GbLeaders *leaders, const GbExprInput *source, GbRows *rows, GbError *error);
