/* The events that a task's sources hold and its query must not see. See sql/query/history.sql. */
#pragma once

#include "postgres/dataset.h"

/*
 * Fills in the task's hidden events, for a value of gobble.as_of. Drops the sources that are known
 * to hold no others, and returns how many of these were segments.
 */
int64 hidden_find(GbArena *arena, const GbDataset *dataset, const char *as_of, GbTask *task);
