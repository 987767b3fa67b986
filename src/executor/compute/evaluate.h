/*
 * Evaluating expressions over many rows at a time, as PostgreSQL would for each: a branch of CASE,
 * AND, OR or COALESCE is evaluated only for the rows that reach it, and reads only their fields.
 */
#pragma once

#include "executor/compute/vector.h"
#include "query/query.h"

typedef struct {
    GbArena *arena;              /* for all results */
    GbBlock *block;              /* where fields are read; if NULL, every field is column 0 */
    const GbVector *columns;     /* for GB_OP_COLUMN */
    const atomic_bool *canceled; /* or NULL; looked at before each condition */
} GbExprInput;

/* Rows on their way between stages. */
typedef struct {
    size_t row_count;
    const GbVector *columns;
} GbChunk;

bool evaluate(const GbExprInput *source, const GbExpr *expr, GbRows rows, GbVector *result,
              GbError *error);

/* A vector for each expression; NULL on an error. */
GbVector *evaluate_list(const GbExprInput *source, const GbExprList *list, GbRows rows,
                        GbError *error);

/* Narrows *rows to those for which each condition in turn is true. */
bool evaluate_filter(const GbExprInput *source, const GbExprList *conditions, GbRows *rows,
                     GbError *error);
