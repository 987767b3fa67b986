/* What the keeper does under a claim on a dataset, whatever the rows come from: build segments. */
#pragma once

#include "ingest/schema.h"
#include "lifecycle/building/build.h"
#include "lifecycle/duty.h"

typedef struct {
    const GbDutyContext *context;
    const char *name; /* begins the names of its failpoints, as in "seal-building" */
    GbSealClaim claim;

    /* From job_prepare. */
    GbSchema schema;
    GbLayout layout;

    GbIdList segment_ids; /* of those built so far */
} GbBuildJob;

/* The failpoint NAME-STEP. */
bool job_reach(const GbBuildJob *job, const char *step, GbError *error);

/* Reads the fields and policies. Call it once the rows are chosen, so that it knows their fields.
 */
bool job_prepare(GbBuildJob *job, GbError *error);

/* Takes one segment to SEALED, past the steps "building", "verified" and "sealed". */
bool job_build(GbBuildJob *job, GbPart rows, GbError *error);

/* Ends the transaction that publishes, past the steps "publishing" and "published". */
bool job_commit(const GbBuildJob *job, bool succeeded, GbError *error);

/* Frees the job, and returns `succeeded`. A failure ends the claim, and is recorded with it. */
bool job_finish(GbBuildJob *job, bool succeeded, GbError *error);
