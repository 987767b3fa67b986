/* The operations that give NULL for any NULL operand, on one row, with PostgreSQL's errors. */
#pragma once

#include "common/error.h"
#include "query/expr.h"

/* No operand is NULL. Unary operations ignore the second. */
bool operation_apply(GbArena *arena, const GbExpr *expr, const GbDatum operands[2], GbDatum *result,
                     GbError *error);
