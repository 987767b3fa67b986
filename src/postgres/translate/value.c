/* Values: the parts of an expression that read no column, and so are the same for a whole scan. */
#include "postgres/translate/rule.h"

#include <executor/executor.h>
#include <executor/nodeSubplan.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <optimizer/optimizer.h>
#include <utils/array.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/numeric.h>

#include "postgres/datum.h"

typedef struct {
    Index varno;
    List *values;
} Collection;

typedef struct {
    GbTranslator *translator;
    Expr *value;
    Node *result;
} Evaluation;

static bool depends_on_row(Node *node, void *varno)
{
    if (!node)
        return false;

    switch (nodeTag(node)) {
    case T_Var:
        return (Index)((Var *)node)->varno == *(Index *)varno;
    case T_ArrayCoerceExpr:
        return depends_on_row((Node *)((ArrayCoerceExpr *)node)->arg, varno);
    case T_Aggref:
    case T_AlternativeSubPlan:
    case T_CaseTestExpr:
    case T_CoerceToDomainValue:
    case T_CurrentOfExpr:
    case T_GroupingFunc:
    case T_PlaceHolderVar:
    case T_SubPlan:
    case T_WindowFunc:
        return true;
    default:
        return expression_tree_walker(node, depends_on_row, varno);
    }
}

bool is_value(Index varno, Expr *expr)
{
    Node *node = (Node *)expr;
    return IsA(node, Const) || (!depends_on_row(node, &varno) &&
                                !contain_volatile_functions(node) && !expression_returns_set(node));
}

static bool collect_values(Node *node, void *context)
{
    Collection *collection = context;
    if (!node || IsA(node, Const) || IsA(node, SubPlan) || IsA(node, AlternativeSubPlan))
        return false;

    bool is_expression = !IsA(node, List) && !IsA(node, TargetEntry) && !IsA(node, CaseWhen) &&
                         !IsA(node, SortGroupClause);
    if (!is_expression || !is_value(collection->varno, (Expr *)node))
        return expression_tree_walker(node, collect_values, context);

    collection->values = list_append_unique(collection->values, node);
    return false;
}

List *translate_collect_values(Index varno, Node *node, List *values)
{
    Collection collection = {varno, values};
    collect_values(node, &collection);
    return collection.values;
}

static bool is_subquery_value(const Node *node)
{
    return IsA(node, Param) && ((const Param *)node)->paramkind == PARAM_EXEC;
}

static bool find_subquery_value(Node *node, void *unused)
{
    return node &&
           (is_subquery_value(node) || expression_tree_walker(node, find_subquery_value, unused));
}

bool contains_subquery_value(Node *node)
{
    return find_subquery_value(node, NULL);
}

/* A subquery keeps its scans open after it has run, so it must run outside any attempt. */
static bool run_subqueries(Node *node, void *context)
{
    if (!node)
        return false;
    if (!is_subquery_value(node))
        return expression_tree_walker(node, run_subqueries, context);

    ExprContext *expr_context = context;
    void *pending = expr_context->ecxt_param_exec_vals[((Param *)node)->paramid].execPlan;
    if (pending)
        ExecSetParamPlan(pending, expr_context);
    return false;
}

static bool value_can_fail(const Expr *value)
{
    while (IsA(value, RelabelType))
        value = ((const RelabelType *)value)->arg;
    return !IsA(value, Param) && !IsA(value, Var) && !IsA(value, Const);
}

const Const *translate_evaluate(GbTranslator *translator, Expr *value)
{
    if (IsA(value, Const))
        return (Const *)value;

    foreach_ptr (Expr, listed, translator->values) {
        if (!equal(listed, value))
            continue;

        Const *result = makeNullConst(sql_type_of(value), -1, exprCollation((Node *)value));
        ExprState *state = list_nth(translator->value_states, foreach_current_index(listed));
        result->constvalue = ExecEvalExpr(state, translator->context, &result->constisnull);
        return result;
    }
    elog(ERROR, "a pushed-down value is missing from the plan");
}

static void evaluate(void *context)
{
    Evaluation *evaluation = context;
    GbTranslator *translator = evaluation->translator;
    evaluation->result =
        translator->context
            ? (Node *)translate_evaluate(translator, evaluation->value)
            : estimate_expression_value(translator->estimator, (Node *)evaluation->value);
}

bool value_attempt(GbTranslator *translator, void (*action)(void *context), void *context)
{
    ErrorData *failure = attempt(action, context);
    if (failure && !translator->failure)
        translator->failure = failure;
    return !failure;
}

const Const *value_of(GbTranslator *translator, Expr *value)
{
    if (IsA(value, Const))
        return (Const *)value;

    Evaluation evaluation = {translator, value, NULL};
    if (translator->context)
        run_subqueries((Node *)value, translator->context);
    if (translator->context || translator->estimator) {
        if (value_can_fail(value))
            value_attempt(translator, evaluate, &evaluation);
        else
            evaluate(&evaluation);
    }
    if (evaluation.result && IsA(evaluation.result, Const))
        return (Const *)evaluation.result;

    translator->met_unknown = true;
    translator->may_fail |= value_can_fail(value);
    return NULL;
}

/* Every numeric that workers compute with is whole, and prints with no fraction. */
static const GbExpr *translate_numeric(GbTranslator *translator, const Const *number)
{
    const char *digits = DatumGetCString(DirectFunctionCall1(numeric_out, number->constvalue));
    char *end = NULL;
    errno = 0;
    int64 whole = strtoll(digits, &end, 10);
    if (errno != 0 || *end != '\0')
        return refuse(translator, "it computes with the numeric %.32s", digits);
    return make_integer(translator->arena, whole);
}

const GbExpr *translate_value(GbTranslator *translator, Expr *value)
{
    Oid sql_type = sql_type_of(value);
    GbType type = GB_TYPE_BOOLEAN;
    if (!type_from_sql(sql_type, &type) || type == GB_TYPE_JSON)
        return refuse(translator, "it computes with the type %s", format_type_be(sql_type));

    /* Only some values of these two types can be carried, so they must be known beforehand. */
    if ((sql_type == NUMERICOID || type == GB_TYPE_TIME) && !IsA(value, Const))
        return refuse(translator, "it computes with a %s that is not a constant",
                      format_type_be(sql_type));

    const Const *known = value_of(translator, value);
    if (!known || known->constisnull)
        return make_null(translator->arena, type);
    if (sql_type == NUMERICOID)
        return translate_numeric(translator, known);

    GbDatum datum = datum_from_sql(translator->arena, sql_type, known->constvalue);
    if (type == GB_TYPE_TIME && !time_is_storable(datum.integer))
        return refuse(translator, "it computes with a time outside the years 1 to 9999");
    return expr_constant(translator->arena, type, datum);
}

const GbExpr *defer_failure(GbTranslator *translator, ErrorData *failure, GbType type)
{
    if (!translator->deferred)
        translator->deferred = failure;

    GbArena *arena = translator->arena;
    const GbExpr *zero = make_integer(arena, 0);
    const GbExpr *failing = expr_binary(arena, GB_OP_DIVIDE, GB_TYPE_INTEGER, zero, zero);
    const GbExpr *never = make_comparison(arena, GB_OP_EQUAL, failing, zero);
    GbDatum unreached = type == GB_TYPE_TEXT ? (GbDatum){.text = bytes_of("")} : (GbDatum){0};
    return make_choice(arena, never, expr_constant(arena, type, unreached), make_null(arena, type));
}

void translate_raise_deferred(const GbTranslator *translator, const GbError *error)
{
    if (translator->deferred && error->kind == GB_ERROR_DIVISION_BY_ZERO)
        ReThrowError(translator->deferred);
}

List *array_elements(const Const *array)
{
    ArrayType *contents = DatumGetArrayTypeP(array->constvalue);
    Oid type = ARR_ELEMTYPE(contents);
    int16 length = 0;
    bool by_value = false;
    char alignment = 0;
    get_typlenbyvalalign(type, &length, &by_value, &alignment);

    Datum *values = NULL;
    bool *nulls = NULL;
    int count = 0;
    deconstruct_array(contents, type, length, by_value, alignment, &values, &nulls, &count);

    List *elements = NIL;
    for (int i = 0; i < count; i++) {
        elements = lappend(elements, makeConst(type, -1, array->constcollid, length, values[i],
                                               nulls[i], by_value));
    }
    return elements;
}
