#include "executor/compute/strict.h"

#include <math.h>

#include "common/text.h"
#include "executor/compute/operations.h"
#include "query/predicate.h"

bool expr_is_test(const GbExpr *expr)
{
    if (!op_is_comparison(expr->op))
        return expr->op == GB_OP_IN || expr->op == GB_OP_MATCH || expr->op == GB_OP_IS_NULL;
    return expr->operands[1]->op == GB_OP_CONSTANT &&
           expr->operands[1]->type == expr->operands[0]->type;
}

static uint32_t test_datum(const GbExpr *test, GbDatum value)
{
    GbTruths truth = atom_test(test, value);
    if (truth == GB_UNKNOWN)
        return GB_CODE_UNKNOWN;
    return truth == GB_TRUE ? GB_CODE_TRUE : GB_CODE_FALSE;
}

/* Compares every entry with a constant in loops without branches, if they are numbers. */
static bool compare_numbers(const GbExpr *test, const GbVector *values, uint32_t *truths)
{
    if (!op_is_comparison(test->op) || test->operands[1]->constant.is_null)
        return false;

    GbType type = test->operands[1]->type;
    GbDatum constant = test->operands[1]->constant;
    uint32_t if_less = comparison_holds(test->op, -1);
    uint32_t if_equal = comparison_holds(test->op, 0);
    uint32_t if_greater = comparison_holds(test->op, 1);
    size_t count = values->entry_count;

    if (type == GB_TYPE_INTEGER || type == GB_TYPE_TIME) {
        for (size_t i = 0; i < count; i++) {
            uint32_t if_not_less = values->integers[i] == constant.integer ? if_equal : if_greater;
            truths[i] = values->integers[i] < constant.integer ? if_less : if_not_less;
        }
    } else if (type == GB_TYPE_DOUBLE && !isnan(constant.real)) {
        for (size_t i = 0; i < count; i++) {
            uint32_t if_not_less = values->reals[i] == constant.real ? if_equal : if_greater;
            truths[i] = values->reals[i] < constant.real ? if_less : if_not_less;
        }
    } else {
        return false;
    }

    for (size_t i = 0; values->nulls && i < count; i++)
        truths[i] = values->nulls[i] ? GB_CODE_UNKNOWN : truths[i];
    return true;
}

GbVector strict_test(GbArena *arena, const GbExpr *test, const GbVector *values, size_t row_count)
{
    GbType type = test->operands[0]->type;
    if (values->entry_count > row_count) {
        uint32_t *by_row = ARENA_UNSET_ARRAY(arena, uint32_t, row_count);
        for (size_t row = 0; row < row_count; row++)
            by_row[row] = test_datum(test, vector_row(values, type, row));
        return vector_of_truths(by_row);
    }

    uint32_t *by_entry = ARENA_UNSET_ARRAY(arena, uint32_t, values->entry_count);
    if (!compare_numbers(test, values, by_entry)) {
        for (size_t entry = 0; entry < values->entry_count; entry++)
            by_entry[entry] = test_datum(test, vector_entry(values, type, entry));
    }

    GbVector truths = vector_of_truths(by_entry);
    return vector_take(arena, &truths, (GbRows){row_count, values->codes});
}

static GbVector lengths_of(GbArena *arena, const GbVector *texts)
{
    int64_t *lengths = ARENA_UNSET_ARRAY(arena, int64_t, texts->entry_count);
    for (size_t entry = 0; entry < texts->entry_count; entry++)
        lengths[entry] = text_length(texts->texts[entry]);

    GbVector result = *texts;
    result.integers = lengths;
    return result;
}

static bool apply_by_row(GbArena *arena, const GbExpr *expr, const GbVector *operands,
                         size_t row_count, GbVector *result, GbError *error)
{
    GbVectorBuilder builder = vector_start(arena, expr->type, row_count);
    for (size_t row = 0; row < row_count; row++) {
        GbDatum values[2] = {{0}};
        for (size_t i = 0; i < expr->operand_count; i++)
            values[i] = vector_row(&operands[i], expr->operands[i]->type, row);
        if (values[0].is_null || values[1].is_null)
            continue;

        GbDatum value = {0};
        if (!operation_apply(arena, expr, values, &value, error))
            return false;
        vector_set(&builder, row, value);
    }

    *result = builder.vector;
    return true;
}

bool strict_apply(GbArena *arena, const GbExpr *expr, const GbVector *operands, size_t row_count,
                  GbVector *result, GbError *error)
{
    const GbVector *first = &operands[0];
    bool only_first_varies = expr->operand_count == 1 || expr->operands[1]->op == GB_OP_CONSTANT;
    if (!only_first_varies || first->entry_count > row_count)
        return apply_by_row(arena, expr, operands, row_count, result, error);

    if (expr->op == GB_OP_LENGTH) {
        *result = lengths_of(arena, first);
        return true;
    }

    GbVector entries[2] = {*first, operands[expr->operand_count - 1]};
    entries[0].codes = NULL;
    if (apply_by_row(arena, expr, entries, first->entry_count, result, error)) {
        result->codes = first->codes;
        return true;
    }

    /* An entry that none of these rows has must not raise its error. */
    return first->codes && apply_by_row(arena, expr, operands, row_count, result, error);
}
