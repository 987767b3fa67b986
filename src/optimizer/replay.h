/* Fitting a query to the sample, and what it reads there to what it would read of the dataset. */
#pragma once

#include "catalog/advice.h"
#include "optimizer/cost_model.h"
#include "optimizer/trial.h"

typedef struct {
    const GbQueryPattern *pattern;
    double share;    /* of the pattern's runs */
    GbQuery query;   /* its span of time is moved onto the sample */
    double scale;    /* the dataset's rows in that span, over the sample's */
    GbTrialRun base; /* under the present layout; the caller fills it in */
} GbReplay;

bool replay_prepare(const GbDutyContext *context, const GbWorkload *workload,
                    const GbSample *sample, GbReplay *replay, GbError *error);

GbWork replay_work(const GbReplay *replay, const GbTrialRun *run);
