/* Scans for the inner side of a nested loop, which are given the outer side's keys as values. */
#include "postgres/plan/stage.h"

#include <optimizer/optimizer.h>
#include <optimizer/pathnode.h>
#include <optimizer/paths.h>
#include <optimizer/restrictinfo.h>

#include "postgres/settings.h"

/* Equivalence classes give the clauses of one expression at a time. */
typedef struct {
    Expr *current;
    List *done;
} KeySearch;

static bool is_next_key(PlannerInfo *root, RelOptInfo *rel, EquivalenceClass *class,
                        EquivalenceMember *member, void *context)
{
    (void)root;
    (void)rel;
    (void)class;
    KeySearch *search = context;
    if (!search->current && !list_member(search->done, member->em_expr))
        search->current = member->em_expr;
    return equal(search->current, member->em_expr);
}

static List *join_clauses(PlannerInfo *root, RelOptInfo *rel)
{
    List *clauses = list_copy(rel->joininfo);
    for (KeySearch search = {0}; rel->has_eclass_joins;) {
        search.current = NULL;
        clauses =
            list_concat(clauses, generate_implied_equalities_for_column(
                                     root, rel, is_next_key, &search, rel->lateral_referencers));
        if (!search.current)
            break;
        search.done = lappend(search.done, search.current);
    }
    return clauses;
}

/* Only a predicate lets a worker skip data, which is what pays for a task for each outer row. */
static bool can_prune(const GbStage *stage, Expr *clause)
{
    GbTranslator translator = stage_translator(stage);
    const GbExpr *implied = translate_as(&translator, clause, GB_NEED_IMPLIED);
    return !expr_is_true(implied) && expr_is_predicate(implied);
}

static void add_join_path(GbStage stage, const ParamPathInfo *parameters)
{
    GbEstimate *estimate = &stage.planning->estimate;
    double selectivity =
        estimate_selectivity(estimate, extract_actual_clauses(parameters->ppi_clauses, false));

    stage.rows = clamp_row_est(stage.rows * selectivity);
    stage.returned_rows = clamp_row_est(stage.returned_rows * selectivity);
    stage_set_scan_cost(&stage, estimate_read_rows(estimate, stage.returned_rows));
    add_path(stage.rel,
             (Path *)stage_path(&stage, stage.rel->reltarget, NIL, parameters->ppi_req_outer));
}

void stage_add_join_paths(const GbStage *stage)
{
    if (!setting_pushdown)
        return;

    PlannerInfo *root = stage->planning->root;
    RelOptInfo *rel = stage->rel;
    List *clauses = join_clauses(root, rel);
    List *choices = NIL;
    foreach_node (RestrictInfo, clause, clauses) {
        if (!join_clause_is_movable_to(clause, rel) || !can_prune(stage, clause->clause))
            continue;

        Relids outer = bms_union(clause->clause_relids, rel->lateral_relids);
        outer = bms_del_member(outer, (int)rel->relid);
        if (!bms_is_empty(outer))
            choices = list_append_unique_ptr(choices, get_baserel_parampathinfo(root, rel, outer));
    }

    foreach_node (ParamPathInfo, parameters, choices)
        add_join_path(*stage, parameters);
}
