/* The files of a read plan: those of a task's segments in which a worker finds blocks to read. */
#pragma once

#include "postgres/scan/shares.h"

#include <utils/array.h>

typedef struct {
    ArrayType *segment_ids;
    GbBytes json; /* the plan's "files" */
    bool all_match;
} GbPlanFiles;

/* For a task without batches, whose query is one of locating. Adds the worker's figures. */
GbPlanFiles files_locate(GbArena *arena, const GbDataset *dataset, const GbTask *task,
                         GbShares *shares);
