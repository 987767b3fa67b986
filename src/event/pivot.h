/* The events of one future segment turned field by field, as Parquet and synopses want them. */
#pragma once

#include "event/events.h"

/* One event, with what the catalog knows of it. */
typedef struct {
    int64_t time;
    int64_t id;
    int64_t ingest_time;
    const GbEvents *events;
    uint32_t index; /* in `events` */
} GbEventRef;

/* The leaves at one path. */
typedef struct {
    GbBytes path;
    size_t count;
    uint32_t *rows; /* rising */
    GbValue *values;
} GbPivotField;

typedef struct {
    size_t row_count;
    const GbEventRef *rows; /* in the segment's order */
    size_t block_count;
    const uint32_t *block_starts; /* block i has the rows from [i] up to [i + 1] */
    size_t field_count;
    GbPivotField *fields; /* in path_compare order */
} GbPivot;

/* Borrows the rows, their events and `block_starts`, which has block_count + 1 entries. */
GbPivot *pivot_build(GbArena *arena, const GbEventRef *rows, const uint32_t *block_starts,
                     size_t block_count);

/* The part of a field that lies in one block. Its rows still count from the segment's start. */
GbPivotField pivot_block_slice(const GbPivot *pivot, const GbPivotField *field, size_t block);
