/* Setting aside hot batches that cannot be read, so that they hold up none of the others. */
#pragma once

#include "lifecycle/duty.h"

/* Reads each of the dataset's batches on its own, and marks the damaged ones in the catalog. */
bool damage_set_aside(const GbDutyContext *context, int64_t dataset_id, GbError *error);
