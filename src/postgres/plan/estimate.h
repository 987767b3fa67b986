/*
 * Row counts for the planner, from the catalog's counters and time ranges and the summaries of a
 * few segments. What those cannot judge is left to PostgreSQL's statistics and defaults.
 */
#pragma once

#include "postgres/dataset.h"
#include "postgres/translate/translate.h"

typedef struct {
    GbTranslator translator; /* which guesses at values */
    GbDataset dataset;
    double total_rows;

    /* Of what lies within the span of time that the scan's conditions allow. */
    double span_rows;
    double segment_count;
    GbTimeSpan span;
    GbSegmentRefs sample;
} GbEstimate;

/* `conditions` are the scan's own, as bare clauses; so are those of the functions below. */
GbEstimate estimate_create(GbTranslator translator, PlannerInfo *root, List *conditions);

/* One that reads nothing, and so gives nothing away through EXPLAIN. */
GbEstimate estimate_create_blind(GbTranslator translator, PlannerInfo *root);

/* The share of span_rows for which the conditions hold. */
double estimate_selectivity(GbEstimate *estimate, List *conditions);

/* The rows that a worker must read to find so many that match. */
double estimate_read_rows(const GbEstimate *estimate, double matching_rows);

double estimate_groups(GbEstimate *estimate, List *keys, double rows);
