/* The descent through an expression, and what holds at every step of it. */
#include "postgres/translate/rule.h"

#include <lib/stringinfo.h>
#include <miscadmin.h>
#include <utils/builtins.h>

#include "postgres/datum.h"
#include "postgres/table.h"
#include "postgres/translate/collation.h"

enum {
    /* Well inside what a worker takes, though a rule may add several levels. */
    MAX_DEPTH = 100,
    /*
     * Of the steps that one expression takes, and of the nodes that it gives. NULLIF, a cast of a
     * boolean and the like repeat an operand, so nesting them doubles one or the other each time.
     */
    MAX_SIZE = 100000,
};

void note_refusal(GbTranslator *translator, const char *format, ...)
{
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof(reason), format, arguments);
    va_end(arguments);

    translator->refusal = pstrdup(reason);
}

static const GbExpr *translate_column(GbTranslator *translator, const Var *column)
{
    if (column->varattno <= 0)
        return refuse(translator, "it uses the whole row or a system column");
    return expr_field(translator->arena, table_column_field(translator->table, column->varattno));
}

static const GbExpr *translate_relabel(GbTranslator *translator, const RelabelType *relabel)
{
    GbType type = GB_TYPE_BOOLEAN;
    if (!type_from_sql(relabel->resulttype, &type))
        return refuse(translator, "it uses the type %s", format_type_be(relabel->resulttype));
    return translate_expr(translator, relabel->arg);
}

static const GbExpr *translate_node(GbTranslator *translator, Expr *expr, GbNeed need)
{
    if (is_value(translator->varno, expr))
        return translate_value(translator, expr);
    if (is_json_step(expr))
        return translate_json_step(translator, expr);

    switch (nodeTag(expr)) {
    case T_Var:
        return translate_column(translator, (Var *)expr);
    case T_RelabelType:
        return translate_relabel(translator, (RelabelType *)expr);
    case T_FuncExpr:
        return translate_function(translator, (FuncExpr *)expr, need);
    case T_OpExpr:
        return translate_operator(translator, (OpExpr *)expr, need);
    case T_ScalarArrayOpExpr:
        return translate_array_test(translator, (ScalarArrayOpExpr *)expr, need);
    case T_BoolExpr:
        return translate_logic(translator, (BoolExpr *)expr, need);
    case T_NullTest:
        return translate_null_test(translator, (NullTest *)expr);
    case T_BooleanTest:
        return translate_boolean_test(translator, (BooleanTest *)expr);
    case T_DistinctExpr:
        return translate_distinct(translator, (DistinctExpr *)expr);
    case T_NullIfExpr:
        return translate_nullif(translator, (NullIfExpr *)expr);
    case T_CaseExpr:
        return translate_case(translator, (CaseExpr *)expr);
    case T_CoalesceExpr:
        return translate_coalesce(translator, (CoalesceExpr *)expr);
    case T_CoerceViaIO:
        return translate_text_cast(translator, (CoerceViaIO *)expr);
    case T_Aggref:
        return translate_aggregate(translator, (Aggref *)expr);
    case T_SubPlan:
    case T_AlternativeSubPlan:
        return refuse(translator, "it runs a subquery for each row");
    default:
        if (IsA(expr, CaseTestExpr) && translator->case_operand)
            return translate_expr(translator, translator->case_operand);
        return refuse(translator, "workers do not have this kind of expression");
    }
}

/* A worker finds a key above the grouping by its shape, so nothing around it may reshape it. */
static const GbExpr *translate_key_above(GbTranslator *translator, Expr *key)
{
    List *keys = translator->group_keys;
    translator->group_keys = NIL;
    const GbExpr *result = translate_node(translator, key, GB_NEED_VALUE);
    translator->group_keys = keys;

    if (!result)
        return NULL;
    bool merges =
        result->op == GB_OP_AND || result->op == GB_OP_OR || result->op == GB_OP_TO_DOUBLE;
    return merges ? expr_unary(translator->arena, GB_OP_COALESCE, result->type, result) : result;
}

static const GbExpr *refuse_size(GbTranslator *translator)
{
    return refuse(translator, "it is too large or nested too deeply");
}

static const GbExpr *translate_within_limits(GbTranslator *translator, Expr *expr, GbNeed need)
{
    CHECK_FOR_INTERRUPTS();
    check_stack_depth();

    if (translator->depth == 1)
        translator->steps = 0;
    if (translator->depth > MAX_DEPTH || ++translator->steps > MAX_SIZE)
        return refuse_size(translator);

    const GbExpr *result = list_member(translator->group_keys, expr)
                               ? translate_key_above(translator, expr)
                               : translate_node(translator, expr, need);
    return result && result->size > MAX_SIZE ? refuse_size(translator) : result;
}

const GbExpr *translate_as(GbTranslator *translator, Expr *expr, GbNeed need)
{
    ErrorData *outer_failure = translator->failure;
    translator->failure = NULL;
    translator->depth++;
    const GbExpr *result = translate_within_limits(translator, expr, need);
    ErrorData *failure = translator->failure;
    translator->depth--;
    translator->failure = outer_failure;

    if (need == GB_NEED_IMPLIED && (!result || failure || expr_can_fail(result)))
        return make_boolean(translator->arena, true);
    return result && failure ? defer_failure(translator, failure, result->type) : result;
}

const GbExpr *translate_expr(GbTranslator *translator, Expr *expr)
{
    return translate_as(translator, expr, GB_NEED_VALUE);
}

const GbExpr *translate_scalar(GbTranslator *translator, Expr *expr)
{
    const GbExpr *result = translate_expr(translator, expr);
    if (result && result->type == GB_TYPE_JSON)
        return refuse(translator, "it computes with jsonb");
    if (result && result->type == GB_TYPE_WIDE)
        return refuse(translator, "it computes with a sum of integers");
    return result;
}

const GbExpr *translate_guarded(GbTranslator *translator, Expr *expr, GbNeed need)
{
    if (!contains_subquery_value((Node *)expr))
        return translate_as(translator, expr, need);

    /* Unlike that of other values, a subquery's error cannot be held back until a row needs it. */
    if (need == GB_NEED_IMPLIED)
        return make_boolean(translator->arena, true);
    return refuse(translator, "a subquery in it must run only if some row reaches it");
}

const GbExpr *translate_group_key(GbTranslator *translator, Expr *expr)
{
    if (!collation_allows(translator, exprCollation((Node *)expr), GB_COLLATE_EQUALITY))
        return NULL;
    return translate_scalar(translator, expr);
}

const GbExpr *translate_sort_key(GbTranslator *translator, Expr *expr)
{
    if (!collation_allows(translator, exprCollation((Node *)expr), GB_COLLATE_ORDER))
        return NULL;

    const GbExpr *key = translate_expr(translator, expr);
    return key && key->type == GB_TYPE_JSON ? refuse(translator, "it sorts jsonb") : key;
}
