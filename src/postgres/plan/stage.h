/*
 * What the planner knows of a dataset's scan. It grows by stages: filtered, then perhaps grouped,
 * ordered and limited. Each stage is its relation's fdw_private, and the private part of its paths.
 */
#pragma once

#include "postgres/plan/estimate.h"
#include "postgres/spec.h"

/* Shared by all the stages of one scan. */
typedef struct {
    PlannerInfo *root;
    RelOptInfo *base;
    GbArena *arena;
    GbEstimate estimate;
    List *refusals; /* of later stages, which the plan of an earlier one reports */
} GbPlanning;

typedef struct {
    GbPlanning *planning;
    RelOptInfo *rel; /* whose rows it gives: the base, or the relation of the groups */
    GbScanSpec spec;
    List *local;          /* the conditions that PostgreSQL tests */
    double returned_rows; /* by the worker */
    double rows;          /* of those, the ones that pass `local` */
    Cost startup_cost;
    Cost read_cost; /* the worker's part of what comes after the first row */
    Cost total_cost;
} GbStage;

/* A translator that evaluates nothing. */
GbTranslator stage_translator(const GbStage *stage);

/* Records why a whole step, such as "GROUP BY", stays in PostgreSQL. Returns false. */
bool stage_refuse(const GbStage *stage, const char *step, const char *reason);

/* Divides RestrictInfos, or the clauses of HAVING, between the spec and `local`. */
void stage_add_conditions(GbStage *stage, List *conditions);

/* Sets the spec's outputs for a stage that does not aggregate. */
void stage_choose_columns(GbStage *stage);

/* Sets the costs of a scan, from the stage's rows and those that a worker must read for them. */
void stage_set_scan_cost(GbStage *stage, double read_rows);

/* Sets them for a later stage that does `work` on the input's rows before it returns any. */
void stage_set_upper_cost(GbStage *stage, const GbStage *input, Cost work);

/* Adjusts rows and costs to the planner's estimates of an OFFSET and a LIMIT. */
void stage_set_limit_cost(GbStage *stage, int64 offset, int64 count);

/* With a copy of the stage. */
ForeignPath *stage_path(const GbStage *stage, PathTarget *target, List *pathkeys,
                        Relids required_outer);

/* Adds paths that take a join's keys from its other side. */
void stage_add_join_paths(const GbStage *stage);
