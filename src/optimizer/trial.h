/*
 * A trial: the sample, built in memory under some layout by the code that seals, and read by the
 * code that scans. So it shows what no statistic does, such as how sorting by one field scatters
 * another.
 */
#pragma once

#include "optimizer/sample.h"

typedef struct GbTrial GbTrial;

/* With `is_rewritten`, segments are cut as a relayout would cut them; otherwise as they are. */
GbTrial *trial_build(const GbSample *sample, const GbLayout *layout, bool is_rewritten, GbIo *io,
                     GbError *error);

void trial_destroy(GbTrial *trial);

/* Of its Parquet and its synopses. */
uint64_t trial_stored_bytes(const GbTrial *trial);

typedef struct {
    GbTaskStats stats;    /* with nothing cached */
    size_t segment_count; /* that a worker would be sent */
    uint64_t block_bytes; /* of the query's fields in a typical block */
    double cohesion;      /* the chance that two events of about the same time share a block */
} GbTrialRun;

/* A query that fails is measured as far as it gets. */
GbTrialRun trial_run(GbTrial *trial, const GbQuery *query);
