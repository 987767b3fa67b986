/* CASE, and what can be spelled with it. */
#include "postgres/translate/rule.h"

#include <assert.h>

static bool add_result(GbTranslator *translator, const GbExpr *result, GbExprList *operands)
{
    if (!result)
        return false;
    if (result->type == GB_TYPE_JSON || result->type == GB_TYPE_WIDE)
        return refuse(translator, "it chooses among jsonb values or sums of integers") != NULL;

    ARRAY_PUSH(translator->arena, operands, result);
    return true;
}

static const GbExpr *make_of_results(GbArena *arena, GbOp op, GbExprList operands)
{
    assert(operands.count > 0);
    GbType type = operands.items[operands.count - 1]->type;
    return expr_apply(arena, op, type, operands.items, operands.count);
}

static const GbExpr *translate_when(GbTranslator *translator, const CaseExpr *choice, Expr *when)
{
    Expr *outer_operand = translator->case_operand;
    translator->case_operand = choice->arg;
    const GbExpr *condition = translate_guarded(translator, when, GB_NEED_TRUTH);
    translator->case_operand = outer_operand;
    return condition;
}

const GbExpr *translate_case(GbTranslator *translator, const CaseExpr *choice)
{
    GbExprList operands = {0};
    foreach_node (CaseWhen, arm, choice->args) {
        if (!add_result(translator, translate_when(translator, choice, arm->expr), &operands) ||
            !add_result(translator, translate_guarded(translator, arm->result, GB_NEED_VALUE),
                        &operands))
            return NULL;
    }

    const GbExpr *otherwise = translate_guarded(translator, choice->defresult, GB_NEED_VALUE);
    if (!add_result(translator, otherwise, &operands))
        return NULL;
    return make_of_results(translator->arena, GB_OP_CASE, operands);
}

const GbExpr *translate_coalesce(GbTranslator *translator, const CoalesceExpr *coalesce)
{
    GbExprList operands = {0};
    foreach_ptr (Expr, argument, coalesce->args) {
        const GbExpr *operand = translate_guarded(translator, argument, GB_NEED_VALUE);
        if (!add_result(translator, operand, &operands))
            return NULL;
    }
    return operands.count > 0 ? make_of_results(translator->arena, GB_OP_COALESCE, operands) : NULL;
}

const GbExpr *translate_nullif(GbTranslator *translator, const NullIfExpr *nullif)
{
    const GbExpr *equal = translate_operator(translator, nullif, GB_NEED_TRUTH);
    const GbExpr *value = equal ? translate_scalar(translator, linitial(nullif->args)) : NULL;
    if (!value)
        return NULL;
    return make_choice(translator->arena, equal, make_null(translator->arena, value->type), value);
}

const GbExpr *translate_distinct(GbTranslator *translator, const DistinctExpr *distinct)
{
    GbArena *arena = translator->arena;
    const GbExpr *equal = translate_operator(translator, distinct, GB_NEED_TRUTH);
    const GbExpr *left_null =
        equal ? translate_is_null(translator, linitial(distinct->args)) : NULL;
    const GbExpr *right_null =
        left_null ? translate_is_null(translator, lsecond(distinct->args)) : NULL;
    if (!right_null)
        return NULL;

    const GbExpr *same = make_logic(arena, GB_OP_OR, make_test(arena, GB_OP_IS_TRUE, equal),
                                    make_logic(arena, GB_OP_AND, left_null, right_null));
    return make_test(arena, GB_OP_NOT, same);
}
