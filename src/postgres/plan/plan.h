/* The planner's callbacks. */
#pragma once

#include "postgres/bridge.h"

#include <foreign/fdwapi.h>

void plan_size(PlannerInfo *root, RelOptInfo *rel, Oid table);
void plan_base_paths(PlannerInfo *root, RelOptInfo *rel, Oid table);
void plan_upper_paths(PlannerInfo *root, UpperRelationKind kind, RelOptInfo *input,
                      RelOptInfo *output, void *extra);
ForeignScan *plan_create(PlannerInfo *root, RelOptInfo *rel, Oid table, ForeignPath *path,
                         List *targets, List *clauses, Plan *outer);
