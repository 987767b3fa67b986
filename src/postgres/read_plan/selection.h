/* What a read plan is asked for: its columns and conditions, checked against the caller's rights.
 */
#pragma once

#include "postgres/dataset.h"
#include "postgres/translate/translate.h"

typedef struct {
    const char *name;
    const char *sql;
    GbField field;
} GbPlanColumn;

/* One operand of the predicate's outermost AND. */
typedef struct {
    const char *sql;
    const GbExpr *test; /* true for just the same rows; or NULL, and then */
    const char *reason; /* says why, and the reader has to evaluate the SQL */
    GbFieldList reads;  /* on these columns */
    bool prunes;
} GbPlanCondition;

typedef struct {
    Oid table;
    GbDataset dataset;
    GbTranslator translator;
    GB_ARRAY(GbPlanColumn) columns;
    GB_ARRAY(GbPlanCondition) conditions;
    const GbExpr *filter; /* implied by the conditions, and implying their tests; or NULL */
} GbSelection;

/*
 * The columns are a list of Strings, or NULL for all. The predicate may be NULL. Refuses a role
 * that has a row filter, or lacks a grant that the same SELECT would need.
 */
GbSelection selection_make(GbArena *arena, const char *dataset, const List *const *columns,
                           const char *predicate);

/* Refuses a caller who may not have the dataset's files whole. */
void selection_check_presigning(const GbSelection *selection);

/* The query that makes a worker locate it. */
GbQuery selection_query(const GbSelection *selection);
