/* Operations that need all their operands, over vectors. Shared entries are worked on once. */
#pragma once

#include "executor/compute/vector.h"
#include "query/expr.h"

/* Whether it tests its first operand against constants, as an atom does. */
bool expr_is_test(const GbExpr *expr);

GbVector strict_test(GbArena *arena, const GbExpr *test, const GbVector *values, size_t row_count);

/* Any operation of operations.h, given a vector for each of its operands. */
bool strict_apply(GbArena *arena, const GbExpr *expr, const GbVector *operands, size_t row_count,
                  GbVector *result, GbError *error);
