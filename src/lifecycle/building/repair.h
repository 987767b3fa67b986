/* Rebuilding a segment's synopses from its Parquet, which stays as it is. */
#pragma once

#include "lifecycle/building/job.h"

/*
 * Puts them back and ends the claim, if they come out as they first were. If another build of ours
 * made them otherwise, it changes nothing and sets `needs_rewrite`.
 */
bool repair_synopses(GbBuildJob *job, int64_t segment_id, bool *needs_rewrite, GbError *error);
