/* Merging rows inside a block, so that DuckDB gets a few weighted rows instead of all. */
#pragma once

#include "executor/compute/evaluate.h"
#include "executor/plan.h"

/*
 * The columns of a weighted plan, with a last column of weights. If those that are not totals have
 * few enough entries, rows with the same entries become one.
 */
GbChunk condense(GbArena *arena, const GbPlan *plan, GbChunk chunk);

/* The chunk with these weights, one for each row, as a last column. */
GbChunk chunk_with_weights(GbArena *arena, GbChunk chunk, size_t column_count, GbVector weights);
