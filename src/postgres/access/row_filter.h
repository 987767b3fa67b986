/*
 * Row filters (sql/tenants/row_filters.sql). The planner makes them the first conditions of a scan,
 * so they hold under whatever is pushed down after them, and no code of the user's sees a hidden
 * row.
 *
 * A role's filter applies if that role, or a member of it, is the session's login, the current
 * role, or the owner of the view that names the dataset. So neither SET ROLE nor a view gets around
 * it.
 */
#pragma once

#include "postgres/dataset.h"

#include <nodes/pathnodes.h>

/* Has saved plans made again when roles change. */
void row_filter_install(void);

/* The conditions that apply to this scan, as bare clauses. Sets *is_filtered if any filter does. */
List *row_filter_conditions(PlannerInfo *root, const RelOptInfo *rel, const GbDataset *dataset,
                            Oid table, bool *is_filtered);

/* Whether any would apply if the session named the dataset itself. */
bool row_filter_holds_caller(const GbDataset *dataset);

/* Whether any role has a filter on the dataset. */
bool row_filter_exists(const GbDataset *dataset);
