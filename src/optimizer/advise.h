/*
 * The optimizer. It gives a dataset advice in four steps:
 *
 *   propose   each kind of action looks at the workload, and suggests changes of the policy
 *   try       a sample is built in memory under each, and real queries are run on it
 *   choose    those that help enough, harm no query, and fit together and in the storage allowed
 *   describe  each in a sentence, with its figures
 *
 * It changes nothing itself: sql/optimizer/actions.sql applies and rolls back.
 */
#pragma once

#include "lifecycle/duty.h"

/* Looks at one dataset that is due, and advises on it if its workload has changed. */
GbDutyRound advise_round;
