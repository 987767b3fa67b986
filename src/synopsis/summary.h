/*
 * What the summaries in the catalog prove about a segment. It needs no store, so backends use it.
 *
 * A synopsis answers none, some or all. One that is missing, damaged or of an unknown version
 * answers some. A wrong none or all is the worst bug that we can have.
 */
#pragma once

#include "query/predicate.h"
#include "query/task.h"

typedef enum {
    GB_MATCH_NONE,
    GB_MATCH_SOME,
    GB_MATCH_ALL,
} GbVerdict;

/* The verdict on rows for which a filter can have these truths. */
GbVerdict verdict_of(GbTruths truths);

typedef GB_ARRAY(GbBytes) GbPathList;

bool paths_include(const GbPathList *paths, GbBytes path);

/* The paths whose summaries can help the query, to be read into each GbSegmentRef. */
GbPathList summary_paths_wanted(GbArena *arena, const GbQuery *query);

/* Judges by the segment's time range and summaries. A NULL filter matches all. */
GbVerdict summary_verdict(GbArena *arena, const GbSegmentRef *segment, const GbExpr *filter);

/* Whether that verdict is none. If so, the segment counts for each kind that helped. */
bool summary_rules_out(GbArena *arena, const GbSegmentRef *segment, const GbExpr *filter,
                       GbSynopsisEffect *effects);

/* False if the path's summary is missing, damaged or of an unknown version. */
bool summary_is_usable(const GbSegmentRef *segment, GbBytes path);

/* For the planner: the share of the segment's rows that pass the filter, from 0 to 1. */
double summary_selectivity(GbArena *arena, const GbSegmentRef *segment, const GbExpr *filter);

/* For the planner: the field's distinct values in these segments together, or 0 if unknown. */
double summary_distinct(GbArena *arena, const GbSegmentRef *segments, size_t count, GbField field);

/* Every row's value of one field, as distinct values (NULL too) and how often each occurs. */
typedef struct {
    size_t count;
    GbDatum *values;
    uint64_t *rows;
} GbValueCounts;

/* False unless the summaries know them all exactly. */
bool summary_value_counts(GbArena *arena, const GbSegmentRef *segment, GbField field,
                          GbValueCounts *counts);
