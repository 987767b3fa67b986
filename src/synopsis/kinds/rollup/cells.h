/* The cells of one rollup in one segment, column by column, and their stored form. */
#pragma once

#include "synopsis/kinds/rollup/rollup.h"

/* As the measure is read. */
typedef union {
    int64_t integer;
    double real;
} GbCellNumber;

typedef enum {
    GB_CELL_TOTAL,
    GB_CELL_LEAST,
    GB_CELL_GREATEST,
    GB_CELL_FIGURE_COUNT,
} GbCellFigure;

/* A measure is NULL in all of a cell's rows, or in none. */
typedef struct {
    bool *nulls;
    GbCellNumber *figures[GB_CELL_FIGURE_COUNT];
} GbCellMeasure;

typedef struct {
    GB_ARRAY(GbValue) values;
    uint32_t *codes;
} GbCellDimension;

typedef struct {
    size_t first_cell;
    size_t cell_count;
    GbTimeSpan times;
} GbCellBlock;

typedef struct {
    size_t count;
    GB_ARRAY(GbCellBlock) blocks;
    int64_t *buckets; /* time divided by the grain; 0 if there is none */
    int64_t *rows;
    GbCellDimension dimensions[GB_MAX_ROLLUP_FIELDS];
    GbCellMeasure measures[GB_MAX_ROLLUP_FIELDS];
} GbCells;

/* With room for so many cells, and none yet. */
GbCells *cells_create(GbArena *arena, const GbRollup *rollup, size_t capacity);

void cells_encode(GbBuffer *object, GbArena *scratch, const GbRollup *rollup, const GbCells *cells);

/* Borrows nothing. NULL if the bytes are not the cells of such a segment. */
GbCells *cells_decode(GbArena *arena, const GbStoredRollup *stored, const GbSegmentRef *segment,
                      GbBytes bytes);

/* The times that the rows of one of the block's cells can have. */
static inline GbTimeSpan cell_times(const GbCells *cells, int64_t grain, const GbCellBlock *block,
                                    size_t cell)
{
    if (grain == 0)
        return block->times;

    int64_t start = cells->buckets[cell] * grain;
    return (GbTimeSpan){GB_MAX(start, block->times.first),
                        GB_MIN(start + grain - 1, block->times.last)};
}
