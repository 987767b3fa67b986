/* Which conditions workers test, and which PostgreSQL does. */
#include "postgres/plan/stage.h"

#include <optimizer/clauses.h>
#include <optimizer/cost.h>
#include <optimizer/optimizer.h>

#include "postgres/settings.h"

typedef struct {
    Expr *clause;
    int rank;
    Cost cost;
    int position;
} Condition;

static Condition *rank_condition(PlannerInfo *root, Node *node, int position)
{
    QualCost cost;
    cost_qual_eval_node(&cost, node, root);

    Condition *condition = palloc_object(Condition);
    *condition = (Condition){(Expr *)node, 0, cost.per_tuple, position};
    if (!IsA(node, RestrictInfo))
        return condition;

    const RestrictInfo *info = (RestrictInfo *)node;
    bool may_go_early = info->leakproof && cost.per_tuple < 10 * cpu_operator_cost;
    condition->clause = info->clause;
    condition->rank = may_go_early ? 0 : (int)info->security_level;
    if (info->pseudoconstant)
        condition->rank = -1;
    return condition;
}

static int compare_conditions(const ListCell *left, const ListCell *right)
{
    const Condition *a = lfirst(left);
    const Condition *b = lfirst(right);
    if (a->rank != b->rank)
        return GB_COMPARE(a->rank, b->rank);
    return a->cost != b->cost ? GB_COMPARE(a->cost, b->cost) : GB_COMPARE(a->position, b->position);
}

/* The order in which PostgreSQL would test them: that of its order_qual_clauses. */
static List *in_testing_order(PlannerInfo *root, List *nodes)
{
    List *conditions = NIL;
    foreach_ptr (Node, node, nodes)
        conditions = lappend(conditions, rank_condition(root, node, foreach_current_index(node)));
    list_sort(conditions, compare_conditions);
    return conditions;
}

/* NULL if there is no reason. */
static const char *reason_to_keep(const GbStage *stage, Expr *clause)
{
    if (!setting_pushdown)
        return "gobble.pushdown is off";

    GbTranslator translator = stage_translator(stage);
    const GbExpr *translated = translate_as(&translator, clause, GB_NEED_TRUTH);
    if (!translated)
        return translator.refusal;
    if (stage->local != NIL && (translator.may_fail || expr_can_fail(translated)))
        return "it can raise an error, and follows a condition that PostgreSQL tests";
    return NULL;
}

static bool implies_something(const GbStage *stage, Expr *clause)
{
    if (!setting_pushdown || stage->spec.aggregates || contain_subplans((Node *)clause))
        return false;

    GbTranslator translator = stage_translator(stage);
    return !expr_is_true(translate_as(&translator, clause, GB_NEED_IMPLIED));
}

/* Stages are copied shallowly, so a list must not grow in place. */
static void append_to_copy(List **list, void *item)
{
    *list = lappend(list_copy(*list), item);
}

void stage_add_conditions(GbStage *stage, List *conditions)
{
    GbScanSpec *spec = &stage->spec;
    List *ordered = in_testing_order(stage->planning->root, conditions);

    foreach_ptr (Condition, condition, ordered) {
        Expr *clause = condition->clause;
        const char *reason = reason_to_keep(stage, clause);
        if (!reason) {
            append_to_copy(spec->aggregates ? &spec->having : &spec->filters, clause);
            continue;
        }

        if (implies_something(stage, clause))
            append_to_copy(&spec->hints, clause);
        append_to_copy(&stage->local, clause);
        append_to_copy(&spec->refusals, list_make2(makeString(pstrdup(reason)), clause));
    }
}
