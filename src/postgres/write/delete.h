/*
 * The callbacks for DELETE. An ordinary scan finds the rows, and their ids and times are recorded
 * through sql/lifecycle/deletes.sql. No batch or segment is touched or locked.
 */
#pragma once

#include "postgres/bridge.h"

#include <foreign/fdwapi.h>

/* Has the plan give each row's id and time, and the columns that RETURNING reads. */
void delete_add_targets(PlannerInfo *root, Index target, RangeTblEntry *entry, Relation relation);

/* The state that it leaves in `target` starts with the CmdType CMD_DELETE. */
void delete_begin(ModifyTableState *state, ResultRelInfo *target);

/* NULL for an event that is deleted already, by this statement or one that it had to wait for. */
TupleTableSlot *delete_row(EState *state, ResultRelInfo *target, TupleTableSlot *slot,
                           TupleTableSlot *plan_slot);

void delete_end(ResultRelInfo *target);
