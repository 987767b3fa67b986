/*
 * How a query is run, in three stages:
 *
 *   scan     filters blocks, then computes `columns` for the rows that are left
 *   DuckDB   groups, aggregates and sorts those columns into `results`, if the query asks for any
 *   output   applies HAVING, computes the outputs from the results, and applies the limit
 *
 * Every expression is evaluated by compute/, so none of the user's text ever reaches DuckDB as SQL.
 */
#pragma once

#include "common/error.h"
#include "query/query.h"

/* A column of the scan, as it is (GB_OP_COLUMN) or under an aggregate. */
typedef struct {
    GbOp op;
    GbType type;
    size_t column;
    double fraction; /* of a percentile */
} GbPlanResult;

typedef struct {
    size_t result;
    bool descending;
    bool nulls_first;
} GbPlanOrder;

typedef struct {
    const GbQuery *query;

    GbExprList conditions; /* all must hold; in the order in which to try them */
    GbExprList columns;
    /*
     * Only if it was planned for rollups, whose cells have no one value of a measure: then each
     * column has one use, which is an aggregate, or GB_OP_COLUMN for a key.
     */
    GB_ARRAY(GbOp) column_uses;
    bool for_rollups;
    GbFieldList condition_fields;
    GbFieldList column_fields;

    /*
     * The scan adds a last column, of how many rows each of its rows stands for. Those rows are
     * equal, but for the columns that are only summed, which hold their total.
     */
    bool weighted;
    bool *is_total; /* for each column */
    bool has_totals;

    /* No more than these first results can be wanted, or GB_NO_LIMIT. */
    int64_t results_needed;

    bool uses_duckdb;
    GB_ARRAY(GbPlanResult) results; /* group keys first */
    size_t key_count;
    GB_ARRAY(GbPlanOrder) order;

    /* Over the results, or over the scan's columns if DuckDB is not used. */
    const GbExpr *having;
    GbExprList outputs;
} GbPlan;

GbPlan *plan_query(GbArena *arena, const GbQuery *query, bool for_rollups, GbError *error);
