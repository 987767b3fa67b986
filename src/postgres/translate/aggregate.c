/* Aggregates, with their DISTINCT and FILTER. */
#include "postgres/translate/rule.h"

#include <assert.h>
#include <utils/regproc.h>
#include <utils/typcache.h>

#include "postgres/translate/collation.h"

static const struct {
    Oid function;
    GbOp op;
} aggregates[] = {
    {F_COUNT_, GB_OP_COUNT_ROWS},
    {F_COUNT_ANY, GB_OP_COUNT},
    {F_SUM_INT4, GB_OP_SUM},
    {F_SUM_INT8, GB_OP_SUM},
    {F_SUM_FLOAT8, GB_OP_SUM},
    {F_AVG_FLOAT8, GB_OP_AVERAGE},
    {F_MIN_INT4, GB_OP_MIN},
    {F_MIN_INT8, GB_OP_MIN},
    {F_MIN_NUMERIC, GB_OP_MIN},
    {F_MIN_FLOAT8, GB_OP_MIN},
    {F_MIN_TEXT, GB_OP_MIN},
    {F_MIN_TIMESTAMPTZ, GB_OP_MIN},
    {F_BOOL_AND, GB_OP_MIN},
    {F_EVERY, GB_OP_MIN},
    {F_MAX_INT4, GB_OP_MAX},
    {F_MAX_INT8, GB_OP_MAX},
    {F_MAX_NUMERIC, GB_OP_MAX},
    {F_MAX_FLOAT8, GB_OP_MAX},
    {F_MAX_TEXT, GB_OP_MAX},
    {F_MAX_TIMESTAMPTZ, GB_OP_MAX},
    {F_BOOL_OR, GB_OP_MAX},
    {F_PERCENTILE_CONT_FLOAT8_FLOAT8, GB_OP_PERCENTILE_CONT},
    {F_PERCENTILE_DISC_FLOAT8_ANYELEMENT, GB_OP_PERCENTILE_DISC},
};

static bool is_percentile(GbOp op)
{
    return op == GB_OP_PERCENTILE_CONT || op == GB_OP_PERCENTILE_DISC;
}

static const GbExpr *translate_argument(GbTranslator *translator, const Aggref *aggregate, GbOp op)
{
    GbArena *arena = translator->arena;
    if (op == GB_OP_COUNT_ROWS)
        return make_boolean(arena, true);

    Expr *argument = linitial_node(TargetEntry, aggregate->args)->expr;
    if (aggregate->aggfilter && contains_subquery_value((Node *)argument))
        return translate_guarded(translator, argument, GB_NEED_VALUE);

    if (op == GB_OP_COUNT && sql_type_of(argument) == JSONBOID) {
        const GbExpr *is_null = translate_is_null(translator, argument);
        return is_null ? make_choice(arena, is_null, make_null(arena, GB_TYPE_BOOLEAN),
                                     make_boolean(arena, true))
                       : NULL;
    }

    bool needs_order = op == GB_OP_MIN || op == GB_OP_MAX || is_percentile(op);
    if (op != GB_OP_COUNT &&
        !collation_allows_of(translator, argument, exprCollation((Node *)argument),
                             needs_order ? GB_COLLATE_ORDER : GB_COLLATE_EQUALITY))
        return NULL;
    return translate_scalar(translator, argument);
}

/* What the aggregate is fed: its argument, but NULL for the rows that FILTER leaves out. */
static const GbExpr *translate_input(GbTranslator *translator, const Aggref *aggregate, GbOp op)
{
    List *keys = translator->group_keys;
    translator->group_keys = NIL;
    const GbExpr *input = translate_argument(translator, aggregate, op);
    if (input && aggregate->aggfilter) {
        GbArena *arena = translator->arena;
        const GbExpr *filter = translate_as(translator, aggregate->aggfilter, GB_NEED_TRUTH);
        input = filter ? make_choice(arena, filter, input, make_null(arena, input->type)) : NULL;
    }
    translator->group_keys = keys;
    return input;
}

static const GbExpr *make_percentile(GbTranslator *translator, const Aggref *aggregate, GbOp op,
                                     const GbExpr *input)
{
    assert(aggregate->aggorder);
    const SortGroupClause *order = linitial(aggregate->aggorder);
    Oid type = sql_type_of(linitial_node(TargetEntry, aggregate->args)->expr);
    if (order->sortop != lookup_type_cache(type, TYPECACHE_LT_OPR)->lt_opr)
        return refuse(translator, "a percentile is not in ascending order");

    const Const *fraction = linitial(aggregate->aggdirectargs);
    bool is_valid = IsA(fraction, Const) && !fraction->constisnull &&
                    DatumGetFloat8(fraction->constvalue) >= 0 &&
                    DatumGetFloat8(fraction->constvalue) <= 1;
    if (!is_valid)
        return refuse(translator, "a percentile's fraction is not a constant from 0 to 1");
    return expr_binary(translator->arena, op, input->type, input,
                       translate_expr(translator, (Expr *)fraction));
}

static const GbExpr *make_aggregate(GbTranslator *translator, const Aggref *aggregate, GbOp op)
{
    GbArena *arena = translator->arena;
    if (aggregate->aggorder && !is_percentile(op))
        return refuse(translator, "an aggregate has an ORDER BY");
    if (aggregate->aggdistinct && (op == GB_OP_SUM || op == GB_OP_AVERAGE))
        return refuse(translator, "it adds up distinct values");
    if (aggregate->aggdistinct && op == GB_OP_COUNT)
        op = GB_OP_COUNT_DISTINCT;
    if (op == GB_OP_COUNT_ROWS && !aggregate->aggfilter)
        return expr_apply(arena, op, GB_TYPE_INTEGER, NULL, 0);

    const GbExpr *input = translate_input(translator, aggregate, op);
    if (!input)
        return NULL;
    if (is_percentile(op))
        return make_percentile(translator, aggregate, op, input);
    if (op == GB_OP_COUNT_ROWS || op == GB_OP_COUNT || op == GB_OP_COUNT_DISTINCT)
        return expr_unary(arena, op == GB_OP_COUNT_ROWS ? GB_OP_COUNT : op, GB_TYPE_INTEGER, input);

    bool is_wide = op == GB_OP_SUM && input->type == GB_TYPE_INTEGER;
    return expr_unary(arena, op, is_wide ? GB_TYPE_WIDE : input->type, input);
}

bool is_integer_average(const Expr *expr)
{
    Oid function = IsA(expr, Aggref) ? ((const Aggref *)expr)->aggfnoid : InvalidOid;
    return function == F_AVG_INT4 || function == F_AVG_INT8;
}

const GbExpr *translate_aggregate(GbTranslator *translator, const Aggref *aggregate)
{
    for (size_t i = 0; i < COUNT_OF(aggregates); i++) {
        if (aggregates[i].function == aggregate->aggfnoid)
            return make_aggregate(translator, aggregate, aggregates[i].op);
    }

    if (is_integer_average((const Expr *)aggregate))
        return refuse(translator, "an average of integers is finished in PostgreSQL");
    return refuse(translator, "workers do not have %s", format_procedure(aggregate->aggfnoid));
}

bool translate_output(GbTranslator *translator, Expr *expr, GbExprList *outputs)
{
    GbArena *arena = translator->arena;
    bool is_average = is_integer_average(expr);
    const GbExpr *output = is_average ? make_aggregate(translator, (Aggref *)expr, GB_OP_SUM)
                                      : translate_expr(translator, expr);
    if (!output)
        return false;

    ARRAY_PUSH(arena, outputs, output);
    if (is_average)
        ARRAY_PUSH(arena, outputs,
                   expr_unary(arena, GB_OP_COUNT, GB_TYPE_INTEGER, output->operands[0]));
    return true;
}
