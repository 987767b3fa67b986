/* Expressions that round a time down to a bucket: date_trunc, date_bin, and floor of the epoch. */
#pragma once

#include "query/expr.h"

bool expr_is_bucket(const GbExpr *expr);

/* The bucket of a time, and of every later one before *until. */
int64_t bucket_of_time(const GbExpr *bucket, int64_t time, int64_t *until);

/* The longest time of which every edge between buckets is a multiple. */
int64_t bucket_grain(const GbExpr *bucket);

/* The longest time of which both are multiples. */
int64_t grain_of_both(int64_t a, int64_t b);
