/* A logical query over one dataset: all that a worker is asked to compute. */
#pragma once

#include "event/path.h"
#include "query/expr.h"

#define GB_NO_LIMIT INT64_C(-1)

typedef struct {
    const GbExpr *value;
    bool descending;
    bool nulls_first;
} GbSortKey;

typedef GB_ARRAY(const GbExpr *) GbExprList;

/* For a read plan, a worker returns no events, but a row of these for each segment to be read. */
enum {
    GB_LOCATED_SEGMENT,     /* integer: its id */
    GB_LOCATED_ALL_MATCH,   /* boolean: all the rows of the blocks listed pass the filter */
    GB_LOCATED_DESCRIPTION, /* text: the members of a JSON object, as in docs/engines.md */
    GB_LOCATED_OUTPUT_COUNT,
};

typedef struct {
    bool is_wanted;
    GbExprList fields;   /* whose chunks to list, beside those that the filter needs */
    int64_t url_seconds; /* for which presigned URLs must last; 0 for none */
} GbLocating;

typedef struct {
    const GbExpr *filter; /* or NULL */

    /*
     * If set, the outputs and `having` are expressions over group keys and aggregates, and each
     * sort key is a group key or an aggregate itself.
     */
    bool aggregates;
    GbExprList group_by;
    const GbExpr *having; /* or NULL */

    GbExprList outputs; /* may be none, when only the number of rows matters */
    GB_ARRAY(GbSortKey) order;
    int64_t limit; /* or GB_NO_LIMIT */
    int64_t offset;

    GbLocating locating; /* if it is wanted, the outputs only give the types of its rows */
} GbQuery;

/* Every field that the query reads, once each. */
GbFieldList query_fields(GbArena *arena, const GbQuery *query);

/* Whether it neither groups nor sorts, so that each row goes out as it is found. */
bool query_streams(const GbQuery *query);

/* The limit and the offset together, or GB_NO_LIMIT. */
int64_t query_last_row(const GbQuery *query);

static inline GbField event_id_field(void)
{
    return (GbField){bytes_of(GB_PATH_EVENT_ID), GB_READ_BIGINT};
}
