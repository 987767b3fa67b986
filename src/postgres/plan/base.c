/* The plain scan of a dataset, and the plan of any stage. */
#include "postgres/plan/plan.h"

#include <optimizer/optimizer.h>
#include <optimizer/pathnode.h>
#include <optimizer/planmain.h>
#include <optimizer/restrictinfo.h>
#include <optimizer/tlist.h>

#include "postgres/plan/stage.h"
#include "postgres/access/permission.h"
#include "postgres/access/row_filter.h"
#include "postgres/observe/watch.h"

/* Returns all of them, as bare clauses. */
static List *add_own_conditions(GbStage *stage)
{
    PlannerInfo *root = stage->planning->root;
    const RelOptInfo *rel = stage->rel;
    GbScanSpec *spec = &stage->spec;
    GbDataset dataset = dataset_of_table(spec->table, InvalidSnapshot);
    permission_check(root, rel, &dataset);

    List *row_filter = row_filter_conditions(root, rel, &dataset, spec->table, &spec->is_filtered);
    stage_add_conditions(stage, row_filter);
    stage_add_conditions(stage, rel->baserestrictinfo);
    return list_concat(row_filter, extract_actual_clauses(rel->baserestrictinfo, false));
}

void plan_size(PlannerInfo *root, RelOptInfo *rel, Oid table)
{
    watch_planning_begins();
    GbPlanning *planning = palloc_object(GbPlanning);
    *planning = (GbPlanning){.root = root, .base = rel, .arena = arena_in_current_context()};

    GbStage *stage = palloc_object(GbStage);
    *stage = (GbStage){.planning = planning, .rel = rel};
    stage->spec = (GbScanSpec){.table = table, .varno = rel->relid};
    rel->fdw_private = stage;
    List *conditions = add_own_conditions(stage);
    stage_choose_columns(stage);

    GbEstimate *estimate = &planning->estimate;
    *estimate = stage->spec.is_filtered
                    ? estimate_create_blind(stage_translator(stage), root)
                    : estimate_create(stage_translator(stage), root, conditions);
    stage->rows = clamp_row_est(estimate->span_rows * estimate_selectivity(estimate, conditions));
    rel->rows = stage->rows;
    rel->tuples = Max(estimate->total_rows, rel->rows);

    List *pushed = list_concat_copy(stage->spec.filters, stage->spec.hints);
    stage->returned_rows = stage->rows;
    if (stage->local != NIL) {
        double rows = pushed ? estimate->span_rows * estimate_selectivity(estimate, pushed)
                             : estimate->total_rows;
        stage->returned_rows = Max(rows, stage->rows);
    }
    stage_set_scan_cost(stage, estimate_read_rows(estimate, stage->returned_rows));
}

void plan_base_paths(PlannerInfo *root, RelOptInfo *rel, Oid table)
{
    (void)root;
    (void)table;
    const GbStage *stage = rel->fdw_private;
    add_path(rel, (Path *)stage_path(stage, rel->reltarget, NIL, rel->lateral_relids));
    stage_add_join_paths(stage);
}

ForeignScan *plan_create(PlannerInfo *root, RelOptInfo *rel, Oid table, ForeignPath *path,
                         List *targets, List *clauses, Plan *outer)
{
    (void)root;
    (void)table;

    /* A join's conditions are taken from the planner, which may have rewritten them for a child. */
    GbStage stage = *(GbStage *)linitial(path->fdw_private);
    if (path->path.param_info) {
        stage_add_conditions(&stage, list_difference_ptr(clauses, rel->baserestrictinfo));
        stage_choose_columns(&stage);
    }

    GbScanSpec *spec = &stage.spec;
    spec->values = translate_collect_values(spec->varno, (Node *)spec_expressions(spec), NIL);
    spec->refusals = list_concat_copy(spec->refusals, stage.planning->refusals);
    List *private = spec_to_list(spec);
    watch_planning_ends();

    if (spec->aggregates) {
        return make_foreignscan(targets, stage.local, 0, spec->values, private,
                                add_to_flat_tlist(NIL, spec->outputs), NIL, outer);
    }
    return make_foreignscan(targets, stage.local, rel->relid, spec->values, private, NIL,
                            spec->filters, outer);
}
