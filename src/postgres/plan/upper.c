/* Grouping, DISTINCT, order and limit, each pushed down only on top of the stage before it. */
#include "postgres/plan/plan.h"

#include <math.h>

#include <nodes/nodeFuncs.h>
#include <optimizer/optimizer.h>
#include <optimizer/pathnode.h>
#include <optimizer/tlist.h>
#include <utils/typcache.h>

#include "postgres/plan/stage.h"
#include "postgres/settings.h"

/* A worker takes about a tenth of PostgreSQL's time for an operation on a row. */
static const double worker_share = 0.1;

typedef struct {
    GbTranslator translator;
    List *outputs;
} OutputSearch;

static const TypeCacheEntry *default_operators(Expr *key)
{
    return lookup_type_cache(exprType((Node *)key),
                             TYPECACHE_EQ_OPR | TYPECACHE_LT_OPR | TYPECACHE_GT_OPR);
}

static Expr *key_of(const GbStage *stage, SortGroupClause *clause)
{
    return (Expr *)get_sortgroupclause_expr(clause, stage->planning->root->processed_tlist);
}

/* Lists the group keys and aggregates; PostgreSQL computes all that is made of them. */
static bool has_unpushable_output(Node *node, void *context)
{
    OutputSearch *search = context;
    GbTranslator *translator = &search->translator;
    if (!node)
        return false;

    if (IsA(node, Aggref) || list_member(translator->group_keys, node)) {
        if (!is_value(translator->varno, (Expr *)node))
            search->outputs = list_append_unique(search->outputs, node);
        return !translate_output(translator, (Expr *)node, &(GbExprList){0});
    }
    if (IsA(node, Var) || IsA(node, GroupingFunc) || IsA(node, PlaceHolderVar)) {
        translator->refusal = "it needs more than group keys and aggregates";
        return true;
    }
    return expression_tree_walker(node, has_unpushable_output, context);
}

static bool add_group_keys(GbStage *stage, const char *step, List *clauses)
{
    GbTranslator translator = stage_translator(stage);
    foreach_node (SortGroupClause, clause, clauses) {
        Expr *key = key_of(stage, clause);
        Expr *stand_in = group_key_stand_in(key);
        if (!translate_group_key(&translator, stand_in))
            return stage_refuse(stage, step, translator.refusal);
        if (clause->eqop != default_operators(key)->eq_opr)
            return stage_refuse(stage, step, "a key has an equality of its own");
        stage->spec.group_keys = list_append_unique(stage->spec.group_keys, stand_in);
    }
    return true;
}

/* A part returns a row for each value under a distinct count or a percentile, in each group. */
static int estimate_partial_groups(GbStage *stage, List *having, double groups, double rows)
{
    List *values = NIL;
    Node *used = (Node *)list_make2(stage->spec.outputs, having);
    foreach_ptr (Aggref, aggregate,
                 pull_var_clause(used, PVC_INCLUDE_AGGREGATES | PVC_RECURSE_PLACEHOLDERS)) {
        if (IsA(aggregate, Aggref) && (aggregate->aggdistinct || aggregate->aggdirectargs))
            values = list_append_unique(values, linitial_node(TargetEntry, aggregate->args)->expr);
    }

    groups *= estimate_groups(&stage->planning->estimate, values, rows);
    return (int)Min(Min(groups, rows), PG_INT32_MAX);
}

static bool push_grouping(GbStage *stage, const char *step, List *clauses, List *having)
{
    const GbStage input = *stage;
    PlannerInfo *root = stage->planning->root;
    if (stage->spec.aggregates)
        return stage_refuse(stage, step, "the rows are grouped already");
    if (root->parse->groupingSets != NIL)
        return stage_refuse(stage, step, "workers do not have grouping sets");
    if (stage->local != NIL)
        return stage_refuse(stage, step, "PostgreSQL must test a condition first");
    if (!add_group_keys(stage, step, clauses))
        return false;

    stage->spec.aggregates = true;
    stage_add_conditions(stage, having);

    OutputSearch search = {stage_translator(stage), NIL};
    if (has_unpushable_output((Node *)list_make2(root->processed_tlist, stage->local), &search))
        return stage_refuse(stage, step, search.translator.refusal);
    stage->spec.outputs = search.outputs;
    stage->spec.raw_paths = NIL;

    double groups = estimate_groups(&stage->planning->estimate, stage->spec.group_keys, input.rows);
    stage->rows = clamp_row_est(groups * clauselist_selectivity(root, having, 0, JOIN_INNER, NULL));
    stage->returned_rows = stage->local == NIL ? stage->rows : groups;
    stage->spec.partial_groups = estimate_partial_groups(stage, having, groups, input.rows);

    double operations = input.rows * list_length(search.outputs);
    stage_set_upper_cost(stage, &input, worker_share * cpu_operator_cost * operations);
    return true;
}

static bool is_key_or_aggregate(const GbStage *stage, const Expr *expr)
{
    return IsA(expr, Aggref) || list_member(stage->spec.group_keys, expr);
}

static bool push_order(GbStage *stage)
{
    const GbStage input = *stage;
    GbTranslator translator = stage_translator(stage);
    foreach_node (SortGroupClause, clause, stage->planning->root->parse->sortClause) {
        Expr *key = key_of(stage, clause);
        Expr *stand_in = sort_key_stand_in(key);
        if (is_value(stage->spec.varno, key))
            continue;
        if (stage->spec.aggregates && !is_key_or_aggregate(stage, stand_in))
            return stage_refuse(stage, "ORDER BY", "a key is computed from the groups");
        if (!translate_sort_key(&translator, stand_in))
            return stage_refuse(stage, "ORDER BY", translator.refusal);

        const TypeCacheEntry *operators = default_operators(key);
        if (clause->sortop != operators->lt_opr && clause->sortop != operators->gt_opr)
            return stage_refuse(stage, "ORDER BY", "a key has an order of its own");

        int flags = (clause->sortop == operators->gt_opr ? GB_SORT_DESCENDING : 0) |
                    (clause->nulls_first ? GB_SORT_NULLS_FIRST : 0);
        stage->spec.sort_keys = lappend(stage->spec.sort_keys, stand_in);
        stage->spec.sort_flags = lappend_int(stage->spec.sort_flags, flags);
    }

    /* PostgreSQL would not have computed the key of a row that it was going to discard. */
    GbQuery sorted = spec_translate(&stage->spec, &translator);
    for (size_t i = 0; stage->local != NIL && i < sorted.order.count; i++) {
        if (translator.may_fail || expr_can_fail(sorted.order.items[i].value))
            return stage_refuse(stage, "ORDER BY", "PostgreSQL must test a condition first");
    }

    double kept = stage->planning->root->limit_tuples;
    double rows = stage->returned_rows;
    double comparisons =
        rows * log2(1 + (kept > 0 && stage->local == NIL ? Min(kept, rows) : rows));
    stage_set_upper_cost(stage, &input, worker_share * cpu_operator_cost * comparisons);
    return true;
}

static bool push_limit(GbStage *stage, const FinalPathExtraData *extra)
{
    PlannerInfo *root = stage->planning->root;
    const Query *query = root->parse;
    if (query->limitOption == LIMIT_OPTION_WITH_TIES)
        return stage_refuse(stage, "LIMIT", "workers do not have WITH TIES");
    if (stage->local != NIL)
        return stage_refuse(stage, "LIMIT", "PostgreSQL must test a condition first");
    if (query->limitOffset && contain_volatile_functions((Node *)root->processed_tlist))
        return stage_refuse(stage, "LIMIT",
                            "a volatile function must run for the skipped rows too");

    stage->spec.limit = (Expr *)query->limitCount;
    stage->spec.offset = (Expr *)query->limitOffset;
    if ((stage->spec.limit && !is_value(stage->spec.varno, stage->spec.limit)) ||
        (stage->spec.offset && !is_value(stage->spec.varno, stage->spec.offset)))
        return stage_refuse(stage, "LIMIT", "its count is volatile or runs a subquery");

    stage_set_limit_cost(stage, extra->offset_est, extra->count_est);
    return true;
}

/* Turns a copy of the input's stage into the output's, if that can be pushed down. */
static bool push_step(GbStage *stage, UpperRelationKind kind, void *extra)
{
    const Query *query = stage->planning->root->parse;
    switch (kind) {
    case UPPERREL_GROUP_AGG:
        return push_grouping(stage, query->groupClause ? "GROUP BY" : "aggregates",
                             query->groupClause, (List *)((GroupPathExtraData *)extra)->havingQual);
    case UPPERREL_DISTINCT:
        if (query->hasDistinctOn)
            return stage_refuse(stage, "DISTINCT", "workers do not have DISTINCT ON");
        return push_grouping(stage, "DISTINCT", query->distinctClause, NIL);
    case UPPERREL_ORDERED:
        if (query->hasTargetSRFs)
            return stage_refuse(stage, "ORDER BY", "the select list returns sets");
        return push_order(stage);
    case UPPERREL_FINAL:
        if (!((FinalPathExtraData *)extra)->limit_needed)
            return false;
        if (query->hasTargetSRFs || query->rowMarks || query->commandType != CMD_SELECT)
            return stage_refuse(stage, "LIMIT", "rows are multiplied or locked before it");
        return push_limit(stage, extra);
    default:
        return false;
    }
}

void plan_upper_paths(PlannerInfo *root, UpperRelationKind kind, RelOptInfo *input,
                      RelOptInfo *output, void *extra)
{
    const GbStage *previous = input->fdw_private;
    if (!previous || !setting_pushdown || IS_DUMMY_REL(input) ||
        previous->planning->base->reloptkind != RELOPT_BASEREL)
        return;

    GbStage *stage = palloc_object(GbStage);
    *stage = *previous;
    if (!push_step(stage, kind, extra))
        return;

    if (kind == UPPERREL_GROUP_AGG || kind == UPPERREL_DISTINCT)
        stage->rel = output;
    output->fdw_private = stage;

    PathTarget *target = kind == UPPERREL_GROUP_AGG ? output->reltarget : root->upper_targets[kind];
    List *pathkeys = kind == UPPERREL_ORDERED || kind == UPPERREL_FINAL ? root->sort_pathkeys : NIL;
    add_path(output, (Path *)stage_path(stage, target, pathkeys, NULL));
}
