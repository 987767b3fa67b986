/* Keys that only respell their operand, which a worker can group or sort by instead. */
#include "postgres/translate/rule.h"

/* The n of to_timestamp(n), if it is whole, as every numeric that workers compute is. */
static Expr *whole_seconds(Expr *expr)
{
    Expr *seconds = argument_of(expr, F_TO_TIMESTAMP_FLOAT8);
    Expr *number = argument_of(seconds, F_FLOAT8_NUMERIC);
    return number ? number : argument_of(seconds, F_FLOAT8_INT8);
}

/* The n of n * 0.2, with which Grafana turns a short bucket's number back into seconds. */
static Expr *scaled_number(Expr *expr)
{
    if (!IsA(expr, OpExpr) || ((OpExpr *)expr)->opfuncid != F_NUMERIC_MUL)
        return NULL;

    List *operands = ((OpExpr *)expr)->args;
    return fraction_of_second(lsecond(operands)) > 0 ? linitial(operands) : NULL;
}

Expr *sort_key_stand_in(Expr *key)
{
    Expr *operand = epoch_operand(key);
    if (!operand)
        operand = whole_seconds(key);
    if (!operand)
        operand = scaled_number(key);
    return operand ? operand : key;
}

Expr *group_key_stand_in(Expr *key)
{
    if (!IsA(key, CoerceViaIO) || sql_type_of(key) != TEXTOID)
        return sort_key_stand_in(key);

    Expr *printed = ((CoerceViaIO *)key)->arg;
    return sql_type_of(printed) == INT8OID || sql_type_of(printed) == INT4OID ? printed : key;
}
