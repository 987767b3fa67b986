#include "postgres/plan/stage.h"

#include <optimizer/cost.h>
#include <optimizer/optimizer.h>
#include <optimizer/pathnode.h>

#include "postgres/compat.h"

/* In the planner's units, of which a millisecond has about a hundred. */
static const Cost task_cost = 100;
static const Cost segment_cost = 1;
static const Cost read_row_cost = 0.002;
static const Cost returned_value_cost = 0.005;
static const Cost returned_raw_cost = 0.5;

/*
 * Pushing a step down is never slower, and is far quicker if there are more rows than expected. So
 * it must win even where the estimates would be too close for the planner to tell apart.
 */
static const double pushdown_discount = 0.9;

GbTranslator stage_translator(const GbStage *stage)
{
    return (GbTranslator){
        .arena = stage->planning->arena,
        .table = stage->spec.table,
        .varno = stage->spec.varno,
        .group_keys = stage->spec.group_keys,
    };
}

bool stage_refuse(const GbStage *stage, const char *step, const char *reason)
{
    List *refusal = list_make2(makeString(psprintf("%s: %s", step, reason)), NULL);
    stage->planning->refusals = lappend(stage->planning->refusals, refusal);
    return false;
}

/* Of bringing a row into PostgreSQL and testing it there. */
static Cost returned_row_cost(const GbStage *stage)
{
    QualCost local;
    cost_qual_eval(&local, stage->local, stage->planning->root);

    Cost cost = cpu_tuple_cost + local.per_tuple;
    foreach_ptr (Expr, output, stage->spec.outputs) {
        bool is_whole_event = IsA(output, Var) && stage->spec.raw_paths == NIL &&
                              ((Var *)output)->vartype == JSONBOID;
        cost += is_whole_event ? returned_raw_cost : returned_value_cost;
    }
    return cost;
}

void stage_set_scan_cost(GbStage *stage, double read_rows)
{
    stage->startup_cost = task_cost + (segment_cost * stage->planning->estimate.segment_count);
    stage->read_cost = read_row_cost * read_rows;
    stage->total_cost =
        stage->startup_cost + stage->read_cost + (stage->returned_rows * returned_row_cost(stage));
}

void stage_set_upper_cost(GbStage *stage, const GbStage *input, Cost work)
{
    Cost returning = stage->returned_rows * returned_row_cost(stage);
    stage->startup_cost = pushdown_discount * (input->startup_cost + input->read_cost + work);
    stage->read_cost = 0;
    stage->total_cost = stage->startup_cost + (pushdown_discount * returning);
}

void stage_set_limit_cost(GbStage *stage, int64 offset, int64 count)
{
    adjust_limit_rows_costs(&stage->rows, &stage->startup_cost, &stage->total_cost, offset, count);
    stage->startup_cost *= pushdown_discount;
    stage->total_cost *= pushdown_discount;
}

ForeignPath *stage_path(const GbStage *stage, PathTarget *target, List *pathkeys,
                        Relids required_outer)
{
    PlannerInfo *root = stage->planning->root;
    GbStage *copy = palloc_object(GbStage);
    *copy = *stage;

    Cost startup = stage->startup_cost + target->cost.startup;
    Cost total = stage->total_cost + target->cost.startup + (target->cost.per_tuple * stage->rows);
    if (target == stage->planning->base->reltarget) {
        return create_foreignscan_path(root, stage->rel, target, PATH_ROWS(stage->rows), startup,
                                       total, pathkeys, required_outer, NULL, NIL,
                                       list_make1(copy));
    }
    return create_foreign_upper_path(root, stage->rel, target, PATH_ROWS(stage->rows), startup,
                                     total, pathkeys, NULL, NIL, list_make1(copy));
}
