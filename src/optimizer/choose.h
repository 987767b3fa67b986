/*
 * Choosing among candidates, the most valuable first. Each pattern is the target of one at most,
 * and each is tried again with those before it. So all that are chosen can be applied together, and
 * each prediction holds whether they are or not.
 */
#pragma once

#include "optimizer/actions/action.h"
#include "optimizer/study.h"

typedef struct {
    const GbCandidate *candidate;
    GbOutcome outcome;    /* by itself */
    bool *is_target;      /* for each pattern */
    double dollars_a_day; /* saved on its targets, less its storage */
    double rewriting_dollars;
    bool is_chosen;
    const char *refusal; /* why it is not, as a clause; NULL while that is open */
} GbProspect;

typedef GB_ARRAY(GbProspect) GbProspects;

/* Gives a prospect for each candidate. */
bool choose(const GbStudy *study, GbCandidates candidates, GbProspects *prospects, GbError *error);
