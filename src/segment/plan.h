/* Deciding which of a pivot's fields get Parquet columns, and of what kind. */
#pragma once

#include "segment/layout.h"
#include "segment/writer.h"

#define GB_NO_COLUMN SIZE_MAX

typedef struct {
    const GbPivot *pivot;
    const GbSegmentOptions *options;
    GbSegmentIndex *index; /* with its columns, and room for its blocks */
    size_t *column_fields; /* each column's field in the pivot */
    size_t *field_columns; /* each field's column, or GB_NO_COLUMN */
} GbSegmentPlan;

GbSegmentPlan plan_segment(GbArena *arena, const GbPivot *pivot, const GbSegmentOptions *options);
