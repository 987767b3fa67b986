/* Read plans, as the tenant: sql/query/read_plans.sql explains them. */
#pragma once

#include "catalog/connection.h"
#include "common/row.h"

/* All but the dataset may be left zero. */
typedef struct {
    const char *dataset;
    const char *const *columns;
    size_t column_count;
    const char *predicate;
    const char *as_of;
    int64_t lifetime;
} GbPlanRequest;

/* The plan as JSON. */
const char *catalog_read_plan(GbCatalog *catalog, GbArena *arena, const GbPlanRequest *request,
                              GbError *error);

enum {
    GB_PLAN_PIECE_CELL_COUNT = 4,
};

extern const GbHeading plan_piece_headings[GB_PLAN_PIECE_CELL_COUNT];

/* A row of text for each of the plan's files and hot pieces. */
bool catalog_plan_pieces(GbCatalog *catalog, GbArena *arena, const char *plan, GbResult *pieces,
                         GbError *error);
