/*
 * The callbacks for INSERT and COPY, which add batches to the hot tail in their own transaction.
 * Those that DELETE shares pass it on to delete.h.
 */
#pragma once

#include "postgres/bridge.h"

#include <foreign/fdwapi.h>

/* Claims every command, so that write_plan can refuse the others with a reason. */
int write_commands(Relation relation);
List *write_plan(PlannerInfo *root, ModifyTable *plan, Index target, int subplan);
void write_truncate(List *relations, DropBehavior behavior, bool restart_sequences);

void write_begin(ModifyTableState *state, ResultRelInfo *target, List *private, int subplan,
                 int flags);
void write_begin_copy(ModifyTableState *state, ResultRelInfo *target);
TupleTableSlot *write_row(EState *state, ResultRelInfo *target, TupleTableSlot *slot,
                          TupleTableSlot *plan_slot);
void write_end(EState *state, ResultRelInfo *target);
