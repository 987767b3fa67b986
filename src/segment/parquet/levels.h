/*
 * A data page's repetition and definition levels, which say how its values fall into rows.
 *
 * A page has a slot for each value, and an empty slot for each row that has none.
 */
#pragma once

#include "common/buffer.h"
#include "common/cursor.h"
#include "segment/parquet/format.h"

typedef struct {
    size_t slot_count;
    uint32_t *continues; /* 1 if a slot is in the same row as the one before; only if repeated */
    uint32_t *defined;   /* 1 if a slot has a value */
} GbLevels;

/* Row i has the values from starts[i] up to starts[i + 1]; with NULL, each row has one. */
GbLevels levels_from_rows(GbArena *arena, const uint32_t *starts, size_t row_count);

/* One of the two lists of levels, with its length in front. */
void levels_encode(GbBuffer *out, const uint32_t *levels, size_t count);
void levels_decode(GbCursor *cursor, uint32_t *levels, size_t count);
void levels_skip(GbCursor *cursor);

/* Replaces the first levels by the places of those that equal `level`, and counts them. */
size_t levels_to_places(uint32_t *levels, size_t count, uint32_t level);
