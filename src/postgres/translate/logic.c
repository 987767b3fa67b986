/* Three-valued logic, and the small makers that the other rules build with. */
#include "postgres/translate/rule.h"

const GbExpr *make_null(GbArena *arena, GbType type)
{
    return expr_constant(arena, type, (GbDatum){.is_null = true});
}

const GbExpr *make_integer(GbArena *arena, int64 value)
{
    return expr_constant(arena, GB_TYPE_INTEGER, (GbDatum){.integer = value});
}

const GbExpr *make_boolean(GbArena *arena, bool value)
{
    return expr_constant(arena, GB_TYPE_BOOLEAN, (GbDatum){.integer = value});
}

const GbExpr *make_test(GbArena *arena, GbOp op, const GbExpr *operand)
{
    return operand ? expr_unary(arena, op, GB_TYPE_BOOLEAN, operand) : NULL;
}

const GbExpr *make_logic(GbArena *arena, GbOp op, const GbExpr *left, const GbExpr *right)
{
    const GbExpr *operands[] = {left, right};
    return make_junction(arena, op, (GbExprList){.items = operands, .count = 2});
}

const GbExpr *make_comparison(GbArena *arena, GbOp op, const GbExpr *left, const GbExpr *right)
{
    return expr_binary(arena, op, GB_TYPE_BOOLEAN, left, right);
}

const GbExpr *make_choice(GbArena *arena, const GbExpr *condition, const GbExpr *then,
                          const GbExpr *otherwise)
{
    return expr_apply(arena, GB_OP_CASE, then->type, (const GbExpr *[]){condition, then, otherwise},
                      3);
}

static bool is_boolean(const GbExpr *expr, bool value)
{
    return expr->op == GB_OP_CONSTANT && !expr->constant.is_null &&
           (expr->constant.integer != 0) == value;
}

bool expr_is_true(const GbExpr *expr)
{
    return is_boolean(expr, true);
}

const GbExpr *make_junction(GbArena *arena, GbOp op, GbExprList operands)
{
    bool deciding = op == GB_OP_OR;
    bool may_have_failed = false;
    GbExprList kept = {0};

    for (size_t i = 0; i < operands.count; i++) {
        const GbExpr *operand = operands.items[i];
        if (is_boolean(operand, deciding) && !may_have_failed)
            return operand;
        if (!is_boolean(operand, !deciding))
            ARRAY_PUSH(arena, &kept, operand);
        may_have_failed |= expr_can_fail(operand);
    }
    return expr_apply(arena, op, GB_TYPE_BOOLEAN, kept.items, kept.count);
}

const GbExpr *conjunction(GbArena *arena, GbExprList conditions)
{
    /* AND goes on past a NULL, so what guards a condition that can fail must never be NULL. */
    bool guards = false;
    for (size_t i = conditions.count; i-- > 0;) {
        if (guards && !expr_is_true(conditions.items[i]))
            conditions.items[i] = make_test(arena, GB_OP_IS_TRUE, conditions.items[i]);
        guards |= expr_can_fail(conditions.items[i]);
    }
    return make_junction(arena, GB_OP_AND, conditions);
}

static const GbExpr *translate_junction(GbTranslator *translator, GbOp op, List *operands,
                                        GbNeed need)
{
    GbExprList parts = {0};
    foreach_ptr (Expr, operand, operands) {
        const GbExpr *part = parts.count == 0 ? translate_as(translator, operand, need)
                                              : translate_guarded(translator, operand, need);
        if (!part)
            return NULL;
        ARRAY_PUSH(translator->arena, &parts, part);
    }

    if (op == GB_OP_AND && need != GB_NEED_VALUE)
        return conjunction(translator->arena, parts);
    return make_junction(translator->arena, op, parts);
}

const GbExpr *translate_logic(GbTranslator *translator, const BoolExpr *logic, GbNeed need)
{
    if (logic->boolop == NOT_EXPR)
        return make_test(translator->arena, GB_OP_NOT,
                         translate_expr(translator, linitial(logic->args)));

    GbOp op = logic->boolop == AND_EXPR ? GB_OP_AND : GB_OP_OR;
    return translate_junction(translator, op, logic->args, need);
}

const GbExpr *translate_is_null(GbTranslator *translator, Expr *operand)
{
    GbArena *arena = translator->arena;
    if (is_value(translator->varno, operand)) {
        const Const *known = value_of(translator, operand);
        return known ? make_boolean(arena, known->constisnull) : make_null(arena, GB_TYPE_BOOLEAN);
    }

    const GbExpr *tested = translate_expr(translator, operand);
    if (!tested || tested->op != GB_OP_FIELD || tested->field.reading != GB_READ_PATH_JSON)
        return make_test(arena, GB_OP_IS_NULL, tested);

    /* That a path is absent can be told without putting its value together. */
    if (tested->field.path.length == 0)
        return make_boolean(arena, false);
    return make_test(arena, GB_OP_NOT,
                     expr_field(arena, (GbField){tested->field.path, GB_READ_EXISTS}));
}

const GbExpr *translate_null_test(GbTranslator *translator, const NullTest *test)
{
    const GbExpr *is_null = translate_is_null(translator, test->arg);
    return test->nulltesttype == IS_NULL ? is_null
                                         : make_test(translator->arena, GB_OP_NOT, is_null);
}

const GbExpr *translate_boolean_test(GbTranslator *translator, const BooleanTest *test)
{
    GbArena *arena = translator->arena;
    BoolTestType kind = test->booltesttype;
    const GbExpr *operand = translate_expr(translator, test->arg);
    if (kind == IS_FALSE || kind == IS_NOT_FALSE)
        operand = make_test(arena, GB_OP_NOT, operand);

    bool tests_null = kind == IS_UNKNOWN || kind == IS_NOT_UNKNOWN;
    const GbExpr *result = make_test(arena, tests_null ? GB_OP_IS_NULL : GB_OP_IS_TRUE, operand);

    bool negated = kind == IS_NOT_TRUE || kind == IS_NOT_FALSE || kind == IS_NOT_UNKNOWN;
    return negated ? make_test(arena, GB_OP_NOT, result) : result;
}
