#include "executor/compute/buckets.h"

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
            ARRAY_PUSH(arena, &buckets, bucket_of_time(expr, from, &until));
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
