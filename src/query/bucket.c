#include "query/bucket.h"

#include "common/clock.h"

bool expr_is_bucket(const GbExpr *expr)
{
    return expr->op == GB_OP_TIME_TRUNCATE || expr->op == GB_OP_TIME_BIN ||
           (expr->op == GB_OP_FLOOR_DIVIDE && expr->operands[0]->op == GB_OP_TIME_MICROS);
}

int64_t bucket_of_time(const GbExpr *bucket, int64_t time, int64_t *until)
{
    if (bucket->op == GB_OP_TIME_TRUNCATE)
        return zone_truncate(&bucket->truncation.zone, bucket->truncation.unit, time, until);

    int64_t stride = bucket->operands[1]->constant.integer;
    int64_t origin = bucket->op == GB_OP_TIME_BIN ? bucket->operands[2]->constant.integer : 0;
    int64_t past_start = (int64_t)(((__int128)time - origin) % stride);
    if (past_start < 0)
        past_start += stride;

    if (__builtin_add_overflow(time, stride - past_start, until))
        *until = INT64_MAX;
    return bucket->op == GB_OP_TIME_BIN ? time - past_start : floor_divide(time, stride);
}

int64_t grain_of_both(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}

int64_t bucket_grain(const GbExpr *bucket)
{
    if (bucket->op == GB_OP_TIME_TRUNCATE) {
        const GbZone *zone = &bucket->truncation.zone;
        int64_t grain = zone_unit_length(bucket->truncation.unit);
        for (size_t i = 0; i < zone->count; i++)
            grain = grain_of_both(grain, zone->periods[i].offset);
        return grain;
    }

    int64_t stride = bucket->operands[1]->constant.integer;
    int64_t origin = bucket->op == GB_OP_TIME_BIN ? bucket->operands[2]->constant.integer : 0;
    return grain_of_both(stride, origin % GB_MAX(stride, 1));
}
