/* Counting equal rows inside a block, so that DuckDB gets a few weighted rows instead of all. */
#pragma once

#include "executor/compute/evaluate.h"

/*
 * The same rows with a last column of weights. If the columns have few enough entries, rows with
 * the same entries become one.
 */
GbChunk condense(GbArena *arena, GbChunk chunk, size_t column_count);

/* The chunk with these weights, one for each row, as a last column. */
GbChunk chunk_with_weights(GbArena *arena, GbChunk chunk, size_t column_count, GbVector weights);
