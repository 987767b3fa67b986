#include "executor/compute/buckets.h"

#include "common/clock.h"

bool expr_is_bucket(const GbExpr *expr)
{
    return expr->op == GB_OP_TIME_TRUNCATE || expr->op == GB_OP_TIME_BIN ||
           (expr->op == GB_OP_FLOOR_DIVIDE && expr->operands[0]->op == GB_OP_TIME_MICROS);
}

/* The bucket of a time, and of every later one before *until. */
static int64_t bucket_of(const GbExpr *expr, int64_t time, int64_t *until)
{
    if (expr->op == GB_OP_TIME_TRUNCATE)
        return zone_truncate(&expr->truncation.zone, expr->truncation.unit, time, until);

    int64_t stride = expr->operands[1]->constant.integer;
    int64_t origin = expr->op == GB_OP_TIME_BIN ? expr->operands[2]->constant.integer : 0;
    int64_t past_start = (int64_t)(((__int128)time - origin) % stride);
    if (past_start < 0)
        past_start += stride;

    if (__builtin_add_overflow(time, stride - past_start, until))
        *until = INT64_MAX;
    return expr->op == GB_OP_TIME_BIN ? time - past_start : floor_divide(time, stride);
}

GbVector buckets_of(GbArena *arena, const GbExpr *expr, const GbVector *times, size_t row_count)
{
    /* Entry 0 is for NULL. */
    GB_ARRAY(int64_t) buckets = {0};
    ARRAY_PUSH(arena, &buckets, 0);
    uint32_t *codes = ARENA_UNSET_ARRAY(arena, uint32_t, row_count);

    int64_t from = 0;
    int64_t until = 0;
    for (size_t row = 0; row < row_count; row++) {
        GbDatum time = vector_row(times, GB_TYPE_TIME, row);
        if (!time.is_null && (time.integer < from || time.integer >= until)) {
            from = time.integer;
            ARRAY_PUSH(arena, &buckets, bucket_of(expr, from, &until));
        }
        codes[row] = time.is_null ? 0 : (uint32_t)buckets.count - 1;
    }

    bool *nulls = ARENA_ARRAY(arena, bool, buckets.count);
    nulls[0] = true;
    return (GbVector){
        .entry_count = buckets.count,
        .codes = codes,
        .nulls = nulls,
        .integers = buckets.items,
    };
}
