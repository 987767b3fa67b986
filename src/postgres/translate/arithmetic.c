/* Arithmetic, casts and lengths. */
#include "postgres/translate/rule.h"

#include <math.h>

#include <utils/builtins.h>

/* The greatest absolute value that an integer expression can have. */
static double magnitude(const GbExpr *expr)
{
    switch (expr->op) {
    case GB_OP_CONSTANT:
        return expr->constant.is_null ? 0 : fabs((double)expr->constant.integer);
    case GB_OP_FLOOR_DIVIDE:
        return (0x1p63 / magnitude(expr->operands[1])) + 1;
    default:
        return 0x1p63;
    }
}

static double magnitude_of_whole_numeric(const GbExpr *expr)
{
    if (expr->op != GB_OP_ADD && expr->op != GB_OP_SUBTRACT && expr->op != GB_OP_MULTIPLY)
        return magnitude(expr);

    double left = magnitude_of_whole_numeric(expr->operands[0]);
    double right = magnitude_of_whole_numeric(expr->operands[1]);
    return expr->op == GB_OP_MULTIPLY ? left * right : left + right;
}

const GbExpr *rule_arithmetic(GbTranslator *translator, const GbFunctionCall *call)
{
    GbArena *arena = translator->arena;
    Oid sql_type = call->result_type;
    if (sql_type != INT4OID && sql_type != INT8OID && sql_type != FLOAT8OID &&
        sql_type != NUMERICOID)
        return refuse_call(translator, call);

    GbType type = sql_type == FLOAT8OID ? GB_TYPE_DOUBLE : GB_TYPE_INTEGER;
    GbExprList operands = {0};
    foreach_ptr (Expr, argument, call->arguments) {
        const GbExpr *operand = translate_scalar(translator, argument);
        if (!operand)
            return NULL;
        ARRAY_PUSH(arena, &operands, operand);
    }
    const GbExpr *result = expr_apply(arena, call->op, type, operands.items, operands.count);

    /* A numeric never overflows, so bigint can stand in for it only where that cannot either. */
    if (sql_type == NUMERICOID && magnitude_of_whole_numeric(result) > 0x1p62)
        return refuse_call(translator, call);

    bool can_leave_int4 = sql_type == INT4OID && expr_can_fail(result);
    return can_leave_int4 ? expr_unary(arena, GB_OP_TO_INT4, type, result) : result;
}

static const GbExpr *make_cast(GbArena *arena, GbOp cast, const GbExpr *operand)
{
    if (operand->type == GB_TYPE_BOOLEAN) {
        const GbExpr *zero = make_choice(arena, make_test(arena, GB_OP_NOT, operand),
                                         make_integer(arena, 0), make_null(arena, GB_TYPE_INTEGER));
        return make_choice(arena, operand, make_integer(arena, 1), zero);
    }
    if (cast == GB_OP_TO_INTEGER && operand->type == GB_TYPE_INTEGER)
        return operand;
    return expr_unary(arena, cast, cast == GB_OP_TO_DOUBLE ? GB_TYPE_DOUBLE : GB_TYPE_INTEGER,
                      operand);
}

const GbExpr *rule_cast(GbTranslator *translator, const GbFunctionCall *call)
{
    Expr *argument = call_argument(call, 0);
    Expr *time = call->op == GB_OP_TO_DOUBLE ? NULL : epoch_operand(argument);
    const GbExpr *operand =
        time ? translate_rounded_epoch(translator, time) : translate_scalar(translator, argument);
    return operand ? make_cast(translator->arena, call->op, operand) : NULL;
}

const GbExpr *translate_text_cast(GbTranslator *translator, const CoerceViaIO *cast)
{
    Oid source = sql_type_of(cast->arg);
    Oid target = cast->resulttype;
    if (source != TEXTOID || (target != INT4OID && target != INT8OID && target != FLOAT8OID)) {
        return refuse(translator, "workers do not cast %s to %s", format_type_be(source),
                      format_type_be(target));
    }

    GbOp op = target == INT4OID ? GB_OP_TO_INT4 : GB_OP_TO_INTEGER;
    const GbExpr *operand = translate_expr(translator, cast->arg);
    if (!operand)
        return NULL;
    return make_cast(translator->arena, target == FLOAT8OID ? GB_OP_TO_DOUBLE : op, operand);
}

const GbExpr *rule_length(GbTranslator *translator, const GbFunctionCall *call)
{
    const GbExpr *operand = translate_expr(translator, call_argument(call, 0));
    return operand ? expr_unary(translator->arena, call->op, GB_TYPE_INTEGER, operand) : NULL;
}
