/* One round of advice on one dataset: what would its workload cost under another policy? */
#pragma once

#include "optimizer/replay.h"

typedef struct {
    GbWork *work;         /* for each pattern */
    double storage_share; /* by which the dataset would grow; negative if it shrinks */
} GbOutcome;

typedef struct {
    const GbDutyContext *context;
    GbWorkload workload;
    GbLayout layout; /* the present one */

    /* From study_begin. */
    GbSample sample;
    GB_ARRAY(GbReplay) replays;
    uint64_t stored_bytes; /* of the sample, under the present layout */
    GbOutcome present;
} GbStudy;

/* Reads the sample and tries the present layout. study_end must follow, even if it fails. */
bool study_begin(GbStudy *study, GbError *error);
void study_end(GbStudy *study);

/* Tries a JSON list of changes. */
bool study_try(const GbStudy *study, const char *changes, GbOutcome *outcome, GbError *error);
