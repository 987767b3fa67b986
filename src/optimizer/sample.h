/*
 * A sample of a dataset: about a million of its newest events, in whole segments. How many blocks a
 * query opens depends on how many a segment has and on which events are neighbours, and a thinner
 * sample would keep neither.
 */
#pragma once

#include "lifecycle/building/relayout_plan.h"
#include "lifecycle/building/sealed_rows.h"
#include "query/predicate.h"

typedef struct {
    GbMergePolicy policy;
    GbLaidSegments segments;    /* newest first */
    const GbEventRef **rows_of; /* each of those */
    GbSealedRows sealed;
    int64_t *times; /* of all the rows, sorted */
    GbTimeSpan span;
} GbSample;

/* Release `sample->sealed.loaded` afterwards, even if it fails. */
bool sample_read(const GbDutyContext *context, int64_t dataset_id, GbSample *sample,
                 GbError *error);

static inline size_t sample_size(const GbSample *sample)
{
    return sample->sealed.loaded.rows.count;
}

size_t sample_rows_between(const GbSample *sample, GbTimeSpan span);
