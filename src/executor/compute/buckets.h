/*
 * Rounding times down to buckets. Events mostly lie in order of time, so a bucket is worked out
 * once for a whole run of rows, which then share an entry of the result.
 */
#pragma once

#include "executor/compute/vector.h"
#include "query/bucket.h"

GbVector buckets_of(GbArena *arena, const GbExpr *expr, const GbVector *times, size_t row_count);
