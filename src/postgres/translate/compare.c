/* Comparisons, with one value or with each of an array. */
#include "postgres/translate/rule.h"

#include <nodes/makefuncs.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>

#include "common/clock.h"
#include "postgres/datum.h"
#include "postgres/translate/bound.h"
#include "postgres/translate/collation.h"

static GbOp commuted(GbOp comparison)
{
    static const GbOp opposites[] = {
        [GB_OP_EQUAL] = GB_OP_EQUAL,  [GB_OP_NOT_EQUAL] = GB_OP_NOT_EQUAL,
        [GB_OP_LESS] = GB_OP_GREATER, [GB_OP_LESS_EQUAL] = GB_OP_GREATER_EQUAL,
        [GB_OP_GREATER] = GB_OP_LESS, [GB_OP_GREATER_EQUAL] = GB_OP_LESS_EQUAL,
    };
    return opposites[comparison];
}

static bool is_equality(GbOp comparison)
{
    return comparison == GB_OP_EQUAL || comparison == GB_OP_NOT_EQUAL;
}

/* What is compared with values. An epoch is compared as the time that it is of, which prunes. */
static const GbExpr *translate_subject(GbTranslator *translator, Expr *subject, Oid value_type)
{
    if (!bound_takes(value_type))
        return refuse(translator, "it compares with the type %s", format_type_be(value_type));

    Expr *time = epoch_operand(subject);
    return translate_expr(translator, time ? time : subject);
}

/* The same outcome for every integer or time, but still NULL for NULL. */
static const GbExpr *compare_foregone(GbArena *arena, const GbExpr *subject, bool outcome)
{
    const GbExpr *greatest =
        expr_constant(arena, subject->type, (GbDatum){.integer = PG_INT64_MAX});
    return make_comparison(arena, outcome ? GB_OP_LESS_EQUAL : GB_OP_GREATER, subject, greatest);
}

static const GbExpr *compare_with_bound(GbArena *arena, GbOp op, const GbExpr *subject,
                                        GbBound bound)
{
    GbType type = subject->type == GB_TYPE_WIDE ? GB_TYPE_INTEGER : subject->type;
    const GbExpr *constant = expr_constant(arena, type, bound.datum);

    if (bound.kind == GB_BOUND_AT)
        return make_comparison(arena, op, subject, constant);
    if (bound.kind == GB_BOUND_BELOW_ALL || is_equality(op))
        return compare_foregone(arena, subject, comparison_holds(op, 1));
    return make_comparison(arena, comparison_holds(op, 1) ? GB_OP_GREATER : GB_OP_LESS_EQUAL,
                           subject, constant);
}

static const GbExpr *compare_with_value(GbTranslator *translator, GbOp op, Expr *left, Expr *value)
{
    GbArena *arena = translator->arena;
    const GbExpr *subject = translate_subject(translator, left, sql_type_of(value));
    if (!subject)
        return NULL;

    const Const *known = value_of(translator, value);
    GbBound bound = {GB_BOUND_AT, {.is_null = true}};
    if (known)
        bound = bound_of(arena, known, subject->type);

    bool is_integer =
        sql_type_of(value) != NUMERICOID || (IsA(value, Const) && bound.kind == GB_BOUND_AT);
    if (subject->type == GB_TYPE_WIDE && !is_integer)
        return refuse(translator, "it compares a sum with what may not be a bigint");

    bool was_integer =
        subject->op == GB_OP_TO_DOUBLE && subject->operands[0]->type == GB_TYPE_INTEGER;
    if (was_integer && !bound.datum.is_null && bound_of_small_double(bound.datum.real, &bound))
        subject = subject->operands[0];
    return compare_with_bound(arena, op, subject, bound);
}

/* Whether it is `time::date` compared with a date that is the same for every row. */
static bool is_date_test(const GbTranslator *translator, const GbFunctionCall *call)
{
    Expr *date = call_argument(call, 1);
    return call->op != GB_OP_NOT_EQUAL && argument_of(call_argument(call, 0), F_DATE_TIMESTAMPTZ) &&
           sql_type_of(date) == DATEOID && is_value(translator->varno, date);
}

/* A span that holds all such times. It has a day to spare, since clocks have gone back that far. */
static const GbExpr *implied_by_date_test(GbTranslator *translator, const GbFunctionCall *call)
{
    GbArena *arena = translator->arena;
    const GbExpr *time =
        translate_expr(translator, argument_of(call_argument(call, 0), F_DATE_TIMESTAMPTZ));
    if (!time)
        return NULL;

    const Const *date = value_of(translator, call_argument(call, 1));
    if (!date || date->constisnull)
        return make_comparison(arena, call->op, time, make_null(arena, GB_TYPE_TIME));

    int64 midnight = bound_of(arena, date, GB_TYPE_TIME).datum.integer;
    if (!time_is_storable(midnight))
        return make_boolean(arena, true);

    GbBound first = {GB_BOUND_AT, {.integer = midnight - GB_DAY}};
    GbBound last = {GB_BOUND_AT, {.integer = midnight + (2 * GB_DAY)}};
    const GbExpr *from = compare_with_bound(arena, GB_OP_GREATER_EQUAL, time, first);
    const GbExpr *until = compare_with_bound(arena, GB_OP_LESS_EQUAL, time, last);
    if (call->op == GB_OP_EQUAL)
        return make_logic(arena, GB_OP_AND, from, until);
    return comparison_holds(call->op, 1) ? from : until;
}

const GbExpr *rule_compare(GbTranslator *translator, const GbFunctionCall *call)
{
    Expr *left = call_argument(call, 0);
    Expr *right = call_argument(call, 1);
    GbCollationUse use = is_equality(call->op) ? GB_COLLATE_EQUALITY : GB_COLLATE_ORDER;
    if (!collation_allows_of(translator, left, call->collation, use))
        return NULL;

    if (is_equality(call->op) && is_case_change(left) && sql_type_of(right) == TEXTOID)
        return rule_equal_in_case(translator, call);
    if (call->need == GB_NEED_IMPLIED && is_date_test(translator, call))
        return implied_by_date_test(translator, call);
    if (is_value(translator->varno, right))
        return compare_with_value(translator, call->op, left, right);
    if (is_value(translator->varno, left))
        return compare_with_value(translator, commuted(call->op), right, left);

    const GbExpr *first = translate_expr(translator, left);
    const GbExpr *second = first ? translate_expr(translator, right) : NULL;
    if (second && second->type == GB_TYPE_JSON)
        return refuse(translator, "it compares jsonb by order");
    return second ? make_comparison(translator->arena, call->op, first, second) : NULL;
}

static const GbExpr *make_in(GbArena *arena, const GbExpr *subject, List *elements)
{
    GB_ARRAY(GbDatum) values = {0};
    foreach_node (Const, element, elements) {
        GbBound bound = bound_of(arena, element, subject->type);
        if (bound.kind == GB_BOUND_AT)
            ARRAY_PUSH(arena, &values, bound.datum);
    }

    if (values.count == 0 && elements != NIL)
        return compare_foregone(arena, subject, false);
    return expr_in(arena, subject, values.items, values.count);
}

static const GbExpr *translate_in(GbTranslator *translator, const ScalarArrayOpExpr *test,
                                  Oid element_type)
{
    GbArena *arena = translator->arena;
    if (!collation_allows_of(translator, linitial(test->args), test->inputcollid,
                             GB_COLLATE_EQUALITY))
        return NULL;

    const GbExpr *subject = translate_subject(translator, linitial(test->args), element_type);
    if (!subject)
        return NULL;
    if (subject->type == GB_TYPE_WIDE)
        return refuse(translator, "it looks for a sum in a list");

    const Const *array = value_of(translator, lsecond(test->args));
    if (!array || array->constisnull)
        return expr_in(arena, subject, &(GbDatum){.is_null = true}, 1);

    const GbExpr *in = make_in(arena, subject, array_elements(array));
    return test->useOr ? in : make_test(arena, GB_OP_NOT, in);
}

static Expr *test_of_element(const ScalarArrayOpExpr *test, Expr *element)
{
    return make_opclause(test->opno, BOOLOID, false, linitial(test->args), element, InvalidOid,
                         test->inputcollid);
}

/* Any other operator is applied to each element in turn. */
static const GbExpr *translate_each(GbTranslator *translator, const ScalarArrayOpExpr *test,
                                    Oid element_type, GbNeed need)
{
    const Const *array = value_of(translator, lsecond(test->args));
    if (!array && !translator->context) {
        /* What takes an unknown element takes them all. */
        Param *unknown = makeNode(Param);
        unknown->paramkind = PARAM_EXTERN;
        unknown->paramtype = element_type;
        unknown->paramtypmod = -1;
        return translate_as(translator, test_of_element(test, (Expr *)unknown), need);
    }
    if (!array || array->constisnull)
        return make_null(translator->arena, GB_TYPE_BOOLEAN);

    GbExprList parts = {0};
    List *elements = array_elements(array);
    foreach_ptr (Expr, element, elements) {
        const GbExpr *part = translate_as(translator, test_of_element(test, element), need);
        if (!part)
            return NULL;
        ARRAY_PUSH(translator->arena, &parts, part);
    }
    return make_junction(translator->arena, test->useOr ? GB_OP_OR : GB_OP_AND, parts);
}

const GbExpr *translate_array_test(GbTranslator *translator, const ScalarArrayOpExpr *test,
                                   GbNeed need)
{
    Expr *array = lsecond(test->args);
    if (!is_value(translator->varno, array))
        return refuse(translator, "its array differs from row to row");

    Oid element_type = get_base_element_type(sql_type_of(array));
    GbOp op = GB_OP_CONSTANT;
    bool is_membership = operator_op(test->opno, &op) &&
                         op == (test->useOr ? GB_OP_EQUAL : GB_OP_NOT_EQUAL) &&
                         element_type != JSONBOID && !is_case_change(linitial(test->args));
    return is_membership ? translate_in(translator, test, element_type)
                         : translate_each(translator, test, element_type, need);
}
