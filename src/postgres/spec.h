/*
 * What the planner decided that a scan will do, in PostgreSQL's own expressions so that it can be
 * copied and cached with the plan. It becomes a logical query each time the scan starts.
 */
#pragma once

#include "postgres/translate/translate.h"

enum {
    GB_SORT_DESCENDING = 1,
    GB_SORT_NULLS_FIRST = 2,
};

typedef struct {
    Oid table;
    Index varno;      /* of the table, as the planner numbered it */
    bool is_filtered; /* by a row filter, so its user must learn nothing of the other rows */

    List *filters; /* in the order in which PostgreSQL would test them */
    List *hints;   /* conditions tested in PostgreSQL, of which workers test what they can */

    bool aggregates;
    List *group_keys;
    List *having;
    int partial_groups; /* an estimate of the rows that each part would return, if it is spread */

    List *outputs;   /* columns or, when it aggregates, group keys and aggregates */
    List *raw_paths; /* Strings; if there are any, `raw` holds only what lies at these paths */

    List *sort_keys;
    List *sort_flags;
    Expr *limit;
    Expr *offset;

    List *values; /* of all the above, matching the plan's fdw_exprs */
    List
        *refusals; /* for EXPLAIN: pairs of a String, and the expression that it is about or NULL */
} GbScanSpec;

List *spec_to_list(const GbScanSpec *spec);
GbScanSpec spec_from_list(List *list);

/* The expressions that workers evaluate, as one list of lists. */
List *spec_expressions(const GbScanSpec *spec);

/* Whether the output is a `raw` that is fetched as one output for each of raw_paths. */
bool spec_narrows(const GbScanSpec *spec, const Expr *output);

/* All but the limit and offset. */
GbQuery spec_translate(const GbScanSpec *spec, GbTranslator *translator);
