#include "executor/compute/evaluate.h"

#include "executor/compute/buckets.h"
#include "executor/compute/strict.h"

static GbVector constant_vector(GbArena *arena, const GbExpr *expr, size_t row_count)
{
    GbVectorBuilder builder = vector_start(arena, expr->type, 1);
    vector_set(&builder, 0, expr->constant);
    builder.vector.codes = ARENA_ARRAY(arena, uint32_t, row_count);
    return builder.vector;
}

/*
 * The same source with an arena for one condition at a time, so that a list of thousands takes no
 * more memory than one. The caller destroys the arena.
 */
static GbExprInput with_own_arena(const GbExprInput *source)
{
    GbExprInput brief = *source;
    brief.arena = arena_create();
    return brief;
}

/* Each row's GB_CODE_; NULL on an error. */
static const uint32_t *evaluate_truths(const GbExprInput *source, const GbExpr *expr, GbRows rows,
                                       GbError *error)
{
    if (source->canceled && *source->canceled) {
        error_set(error, GB_ERROR_CANCELED, "the query was canceled");
        return NULL;
    }

    GbVector vector;
    if (!evaluate(source, expr, rows, &vector, error))
        return NULL;
    return vector_truths(source->arena, &vector, rows.count);
}

/* As rows_take, but into `room`, which may be where the rows' numbers are. */
static GbRows narrow_rows(GbRows rows, GbRows positions, uint32_t *room)
{
    if (!positions.numbers)
        return rows;

    for (size_t i = 0; i < positions.count; i++)
        room[i] = rows_at(rows, positions.numbers[i]);
    return (GbRows){positions.count, room};
}

static bool combine_operands(const GbExprInput *brief, const GbExpr *expr, GbRows rows,
                             uint32_t *codes, GbError *error)
{
    uint32_t deciding = expr->op == GB_OP_AND ? GB_CODE_FALSE : GB_CODE_TRUE;
    uint32_t neutral = expr->op == GB_OP_AND ? GB_CODE_TRUE : GB_CODE_FALSE;
    for (size_t i = 0; i < rows.count; i++)
        codes[i] = neutral;

    for (size_t operand = 0; operand < expr->operand_count; operand++) {
        arena_reset(brief->arena);
        GbRows open = positions_without(brief->arena, codes, rows.count, deciding);
        const uint32_t *truths = evaluate_truths(brief, expr->operands[operand],
                                                 rows_take(brief->arena, rows, open), error);
        if (!truths)
            return false;

        for (size_t i = 0; i < open.count; i++) {
            if (truths[i] != neutral)
                codes[rows_at(open, i)] = truths[i];
        }
    }
    return true;
}

static bool evaluate_junction(const GbExprInput *source, const GbExpr *expr, GbRows rows,
                              GbVector *result, GbError *error)
{
    uint32_t *codes = ARENA_UNSET_ARRAY(source->arena, uint32_t, rows.count);
    *result = vector_of_truths(codes);

    GbExprInput brief = with_own_arena(source);
    bool succeeded = combine_operands(&brief, expr, rows, codes, error);
    arena_destroy(brief.arena);
    return succeeded;
}

/* NOT and IS TRUE. */
static GbVector map_truths(GbArena *arena, GbOp op, const GbVector *operand, size_t row_count)
{
    static const uint32_t negated[] = {GB_CODE_TRUE, GB_CODE_FALSE, GB_CODE_UNKNOWN};
    static const uint32_t is_true[] = {GB_CODE_FALSE, GB_CODE_TRUE, GB_CODE_FALSE};

    GbVector mapping = vector_of_truths(op == GB_OP_NOT ? negated : is_true);
    return vector_take(arena, &mapping,
                       (GbRows){row_count, vector_truths(arena, operand, row_count)});
}

/* Evaluates a branch for some positions among `rows`, into the same positions of the result. */
static bool fill_branch(const GbExprInput *source, const GbExpr *branch, GbRows rows,
                        GbRows positions, GbVectorBuilder *builder, GbError *error)
{
    GbVector values;
    if (!evaluate(source, branch, rows_take(source->arena, rows, positions), &values, error))
        return false;

    for (size_t i = 0; i < positions.count; i++)
        vector_set(builder, rows_at(positions, i), vector_row(&values, branch->type, i));
    return true;
}

static bool fill_arms(const GbExprInput *source, const GbExprInput *brief, const GbExpr *expr,
                      GbRows rows, GbVectorBuilder *builder, GbError *error)
{
    GbArena *arena = brief->arena;
    uint32_t *room = ARENA_UNSET_ARRAY(source->arena, uint32_t, rows.count);
    GbRows open = {rows.count, NULL};
    size_t last = expr->operand_count - 1;

    for (size_t i = 0; i < last; i += 2) {
        arena_reset(arena);
        const uint32_t *truths =
            evaluate_truths(brief, expr->operands[i], rows_take(arena, rows, open), error);
        if (!truths)
            return false;

        GbRows chosen = positions_with(arena, truths, open.count, GB_CODE_TRUE);
        if (!fill_branch(source, expr->operands[i + 1], rows, rows_take(arena, open, chosen),
                         builder, error))
            return false;
        open = narrow_rows(open, positions_without(arena, truths, open.count, GB_CODE_TRUE), room);
    }
    return fill_branch(source, expr->operands[last], rows, open, builder, error);
}

static bool evaluate_case(const GbExprInput *source, const GbExpr *expr, GbRows rows,
                          GbVectorBuilder *builder, GbError *error)
{
    GbExprInput brief = with_own_arena(source);
    bool succeeded = fill_arms(source, &brief, expr, rows, builder, error);
    arena_destroy(brief.arena);
    return succeeded;
}

static bool evaluate_coalesce(const GbExprInput *source, const GbExpr *expr, GbRows rows,
                              GbVectorBuilder *builder, GbError *error)
{
    for (size_t operand = 0; operand < expr->operand_count; operand++) {
        uint32_t *open = ARENA_UNSET_ARRAY(source->arena, uint32_t, rows.count);
        size_t open_count = 0;
        for (uint32_t i = 0; i < rows.count; i++) {
            if (builder->nulls[i])
                open[open_count++] = i;
        }

        if (!fill_branch(source, expr->operands[operand], rows, (GbRows){open_count, open}, builder,
                         error))
            return false;
    }
    return true;
}

static bool evaluate_choice(const GbExprInput *source, const GbExpr *expr, GbRows rows,
                            GbVector *result, GbError *error)
{
    GbVectorBuilder builder = vector_start(source->arena, expr->type, rows.count);
    *result = builder.vector;
    if (expr->op == GB_OP_CASE)
        return evaluate_case(source, expr, rows, &builder, error);
    return evaluate_coalesce(source, expr, rows, &builder, error);
}

static bool evaluate_operation(const GbExprInput *source, const GbExpr *expr, GbRows rows,
                               GbVector *result, GbError *error)
{
    GbVector operands[2];
    if (!evaluate(source, expr->operands[0], rows, &operands[0], error))
        return false;

    if (expr->op == GB_OP_TIME_MICROS) {
        *result = operands[0];
    } else if (expr->op == GB_OP_NOT || expr->op == GB_OP_IS_TRUE) {
        *result = map_truths(source->arena, expr->op, &operands[0], rows.count);
    } else if (expr_is_test(expr)) {
        *result = strict_test(source->arena, expr, &operands[0], rows.count);
    } else if (expr_is_bucket(expr)) {
        *result = buckets_of(source->arena, expr, &operands[0], rows.count);
    } else {
        if (expr->operand_count == 2 &&
            !evaluate(source, expr->operands[1], rows, &operands[1], error))
            return false;
        return strict_apply(source->arena, expr, operands, rows.count, result, error);
    }
    return true;
}

bool evaluate(const GbExprInput *source, const GbExpr *expr, GbRows rows, GbVector *result,
              GbError *error)
{
    if (rows.count == 0) {
        *result = vector_start(source->arena, expr->type, 0).vector;
        return true;
    }

    switch (expr->op) {
    case GB_OP_CONSTANT:
        *result = constant_vector(source->arena, expr, rows.count);
        return true;
    case GB_OP_FIELD:
        if (source->block)
            return block_read(source->arena, source->block, expr->field, rows, result, error);
        *result = vector_take(source->arena, &source->columns[0], rows);
        return true;
    case GB_OP_COLUMN:
        *result = vector_take(source->arena, &source->columns[expr->column], rows);
        return true;
    case GB_OP_AND:
    case GB_OP_OR:
        return evaluate_junction(source, expr, rows, result, error);
    case GB_OP_CASE:
    case GB_OP_COALESCE:
        return evaluate_choice(source, expr, rows, result, error);
    default:
        if (op_is_aggregate(expr->op))
            return error_set(error, GB_ERROR_INTERNAL,
                             "an aggregate stands where a row's value must");
        return evaluate_operation(source, expr, rows, result, error);
    }
}

GbVector *evaluate_list(const GbExprInput *source, const GbExprList *list, GbRows rows,
                        GbError *error)
{
    GbVector *vectors = ARENA_ARRAY(source->arena, GbVector, list->count);
    for (size_t i = 0; i < list->count; i++) {
        if (!evaluate(source, list->items[i], rows, &vectors[i], error))
            return NULL;
    }
    return vectors;
}

bool evaluate_filter(const GbExprInput *source, const GbExprList *conditions, GbRows *rows,
                     GbError *error)
{
    uint32_t *room = ARENA_UNSET_ARRAY(source->arena, uint32_t, rows->count);
    GbExprInput brief = with_own_arena(source);

    size_t done = 0;
    for (; done < conditions->count; done++) {
        arena_reset(brief.arena);
        const uint32_t *truths = evaluate_truths(&brief, conditions->items[done], *rows, error);
        if (!truths)
            break;

        GbRows passed = positions_with(brief.arena, truths, rows->count, GB_CODE_TRUE);
        *rows = narrow_rows(*rows, passed, room);
    }

    arena_destroy(brief.arena);
    return done == conditions->count;
}
