/* A dataset's partition and cluster keys, which sql/partitions.sql explains. */
#pragma once

#include "catalog/connection.h"
#include "partition/arrange.h"

bool catalog_key_policy(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, int32_t version,
                        GbKeyPolicy *policy, GbError *error);
