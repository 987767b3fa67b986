/* The names of the rollups that serve a query, for EXPLAIN. */
#pragma once

#include "postgres/dataset.h"

#include <nodes/pg_list.h>

/* Adds those of the segments, which must have their summaries, to a list of strings. */
List *rollups_of_segments(List *names, const GbSegmentRef *segments, size_t count,
                          const GbQuery *query);

/* For a plan that has not run: those of the newest segments. */
List *rollups_expected(const GbDataset *dataset, const GbQuery *query);
