/*
 * From PostgreSQL's expressions to those of a logical query, by an allow-list: a rule exists only
 * where it gives exactly PostgreSQL's answer, errors included.
 *
 * The same rules run twice. While planning they decide what can be pushed down. When the scan
 * starts they build what is sent. A "value" is a part that reads no column, such as $1 or
 * now() - '1 day': unknown the first time and a constant the second, so a rule that takes an
 * unknown value must take whatever it turns out to be.
 */
#pragma once

#include "postgres/bridge.h"

#include <nodes/execnodes.h>
#include <nodes/pathnodes.h>
#include <pgtime.h>

#include "query/predicate.h"
#include "query/query.h"

/* How closely a translated condition must follow the original. */
typedef enum {
    GB_NEED_VALUE,   /* the same value */
    GB_NEED_TRUTH,   /* true for the same rows; false and NULL may be confused */
    GB_NEED_IMPLIED, /* true for at least those rows, and cannot fail; never refused */
} GbNeed;

/* A date_trunc whose zone table waits until the times of the data are known. */
typedef struct {
    GbZone *table;
    const pg_tz *zone;
    bool of_event_time;
} GbPendingZone;

/* A bucket of event_time that has a plainer form for times less than `reach` from 1970. */
typedef struct {
    const GbExpr *bucket;
    const GbExpr *plain_operand;
    int64 reach;
} GbPendingBucket;

typedef struct {
    GbArena *arena;
    Oid table;
    Index varno;      /* of the table's Vars; any others are values */
    List *group_keys; /* while translating what lies above the grouping */

    /* To guess at values for an estimate. */
    PlannerInfo *estimator;

    /* To evaluate values: as translate_collect_values listed them, and their ExprStates. */
    List *values;
    List *value_states;
    ExprContext *context;

    /* What translating has found so far. */
    const char *refusal;
    bool met_unknown; /* a placeholder stands for some value */
    bool may_fail;    /* some unknown value could turn out to raise an error */
    ErrorData *deferred;
    GB_ARRAY(GbPendingZone) zones;
    GB_ARRAY(GbPendingBucket) buckets;

    /* The state of the descent. */
    ErrorData *failure;
    Expr *case_operand;
    int depth;
    int steps;
} GbTranslator;

/* These two give NULL, and set `refusal`, for what is not on the list. */
const GbExpr *translate_expr(GbTranslator *translator, Expr *expr);
const GbExpr *translate_as(GbTranslator *translator, Expr *expr, GbNeed need);

/* For a key to group or sort by, whose equality or order must be that of its bytes. */
const GbExpr *translate_group_key(GbTranslator *translator, Expr *expr);
const GbExpr *translate_sort_key(GbTranslator *translator, Expr *expr);

/*
 * What gives the same groups, or the same order, as a key: n for to_timestamp(n), say, or else the
 * key itself. PostgreSQL computes the key from it, for the rows that come back.
 */
Expr *group_key_stand_in(Expr *key);
Expr *sort_key_stand_in(Expr *key);

/* Appends what to fetch for an output: itself or, for an average of integers, its sum and count. */
bool translate_output(GbTranslator *translator, Expr *expr, GbExprList *outputs);
bool is_integer_average(const Expr *expr);

/* True where all are. Like a WHERE clause, it goes no further than the first that is not. */
const GbExpr *conjunction(GbArena *arena, GbExprList conditions);

bool expr_is_true(const GbExpr *expr);

bool is_value(Index varno, Expr *expr);

/* Adds to the list the largest values within the node, other than constants. */
List *translate_collect_values(Index varno, Node *node, List *values);

/* Evaluates a value that no row guards, such as a LIMIT, raising its error if it has one. */
const Const *translate_evaluate(GbTranslator *translator, Expr *value);

/* Completes each date_trunc, given the span of the event times that it will see. */
void translate_fill_zones(GbTranslator *translator, GbTimeSpan span);

/*
 * A value that fails must raise its error only if a row reaches it. So it is sent as a division by
 * zero; when a worker reports one, this raises the value's own error instead, if there is any.
 */
void translate_raise_deferred(const GbTranslator *translator, const GbError *error);

/* If all that the node needs of `raw` lies at some constant paths, adds them (as C strings). */
bool translate_raw_paths(GbTranslator *translator, Node *node, List **paths);
