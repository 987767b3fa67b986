#include "executor/compute/operations.h"

#include <math.h>

#include "common/clock.h"
#include "common/text.h"
#include "executor/compute/casts.h"
#include "query/predicate.h"

static bool division_by_zero(GbError *error)
{
    return error_set(error, GB_ERROR_DIVISION_BY_ZERO, "division by zero");
}

static bool divide_integers(GbOp op, int64_t a, int64_t b, int64_t *result, GbError *error)
{
    if (b == 0)
        return division_by_zero(error);

    /* The processor traps on the lowest integer divided by -1. */
    if (b == -1) {
        *result = 0;
        return op == GB_OP_MODULO || !__builtin_sub_overflow((int64_t)0, a, result) ||
               integer_out_of_range(&gb_bigint, error);
    }
    *result = op == GB_OP_MODULO ? a % b : a / b;
    return true;
}

static bool integer_arithmetic(GbOp op, int64_t a, int64_t b, int64_t *result, GbError *error)
{
    bool overflowed = false;
    switch (op) {
    case GB_OP_ADD:
        overflowed = __builtin_add_overflow(a, b, result);
        break;
    case GB_OP_SUBTRACT:
        overflowed = __builtin_sub_overflow(a, b, result);
        break;
    case GB_OP_MULTIPLY:
        overflowed = __builtin_mul_overflow(a, b, result);
        break;
    case GB_OP_NEGATE:
    case GB_OP_ABS:
        overflowed = __builtin_mul_overflow(a, op == GB_OP_NEGATE || a < 0 ? -1 : 1, result);
        break;
    case GB_OP_FLOOR_DIVIDE:
        *result = floor_divide(a, b);
        break;
    default:
        return divide_integers(op, a, b, result, error);
    }
    return !overflowed || integer_out_of_range(&gb_bigint, error);
}

static bool double_arithmetic(GbOp op, double a, double b, double *result, GbError *error)
{
    bool underflowed = false;
    switch (op) {
    case GB_OP_ADD:
        *result = a + b;
        break;
    case GB_OP_SUBTRACT:
        *result = a - b;
        break;
    case GB_OP_MULTIPLY:
        *result = a * b;
        underflowed = *result == 0 && a != 0 && b != 0;
        break;
    default:
        if (b == 0 && !isnan(a))
            return division_by_zero(error);
        *result = a / b;
        underflowed = *result == 0 && a != 0 && !isinf(b);
    }

    if (isinf(*result) && !isinf(a) && !isinf(b))
        return error_set(error, GB_ERROR_OUT_OF_RANGE, "value out of range: overflow");
    if (underflowed)
        return error_set(error, GB_ERROR_OUT_OF_RANGE, "value out of range: underflow");
    return true;
}

static double double_function(GbOp op, double value)
{
    switch (op) {
    case GB_OP_NEGATE:
        return -value;
    case GB_OP_ABS:
        return fabs(value);
    case GB_OP_FLOOR:
        return floor(value);
    case GB_OP_CEIL:
        return ceil(value);
    default:
        return rint(value);
    }
}

static __int128 as_wide(GbType type, GbDatum datum)
{
    if (type != GB_TYPE_WIDE)
        return datum.integer;
    return (__int128)(((unsigned __int128)datum.wide.high << 64) | datum.wide.low);
}

static int compare_operands(const GbExpr *expr, const GbDatum operands[2])
{
    GbType left = expr->operands[0]->type;
    GbType right = expr->operands[1]->type;
    if (left == right)
        return datum_compare(left, operands[0], operands[1]);
    return GB_COMPARE(as_wide(left, operands[0]), as_wide(right, operands[1]));
}

static bool to_integer(GbType from, GbDatum value, const GbIntegerType *to, int64_t *result,
                       GbError *error)
{
    if (from == GB_TYPE_TEXT)
        return cast_text_to_integer(value.text, to, result, error);
    if (from == GB_TYPE_DOUBLE)
        return cast_double_to_integer(value.real, to, result, error);

    *result = value.integer;
    return (*result >= to->min && *result <= to->max) || integer_out_of_range(to, error);
}

bool operation_apply(GbArena *arena, const GbExpr *expr, const GbDatum operands[2], GbDatum *result,
                     GbError *error)
{
    GbType from = expr->operands[0]->type;
    GbDatum a = operands[0];

    switch (expr->op) {
    case GB_OP_TO_DOUBLE:
        if (from == GB_TYPE_TEXT)
            return cast_text_to_double(arena, a.text, &result->real, error);
        result->real = (double)as_wide(from, a);
        return true;
    case GB_OP_TO_INTEGER:
        return to_integer(from, a, &gb_bigint, &result->integer, error);
    case GB_OP_TO_INT4:
        return to_integer(from, a, &gb_int4, &result->integer, error);
    case GB_OP_LENGTH:
        result->integer = text_length(a.text);
        return true;
    case GB_OP_OCTET_LENGTH:
        result->integer = (int64_t)a.text.length;
        return true;
    default:
        break;
    }

    if (op_is_comparison(expr->op)) {
        result->integer = comparison_holds(expr->op, compare_operands(expr, operands));
        return true;
    }
    if (expr->type != GB_TYPE_DOUBLE)
        return integer_arithmetic(expr->op, a.integer, operands[1].integer, &result->integer,
                                  error);
    if (expr->operand_count == 2)
        return double_arithmetic(expr->op, a.real, operands[1].real, &result->real, error);

    result->real = double_function(expr->op, a.real);
    return true;
}
