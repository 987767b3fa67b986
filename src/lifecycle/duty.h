/* One kind of the keeper's work, with its file in duties/. keeper.c gives each a thread. */
#pragma once

#include "catalog/connection.h"
#include "store/store.h"

/* What a duty works with. */
typedef struct {
    GbCatalog *catalog;
    GbStore *store;
    GbIo *io;       /* canceled at shutdown */
    GbArena *arena; /* lasts for one round */
} GbDutyContext;

/* Does a bounded amount of what is due, and sets `has_more` if the next round should not wait. */
typedef bool GbDutyRound(const GbDutyContext *context, bool *has_more, GbError *error);

/* Seals one hot tail. A failure is also recorded in the catalog, which times the next attempt. */
GbDutyRound seal_round;

/* Merges some small segments into one. Failures are recorded in the same way. */
GbDutyRound compact_round;

/* Purges, trims or repairs one segment, likewise. */
GbDutyRound mend_round;

/* Rewrites some of the segments that an action has made stale, likewise. */
GbDutyRound relayout_round;

/* Discovers the fields of batches from SQL, and finishes what a gateway could not. */
GbDutyRound discover_round;

/* Merges the equality filters of some segments into a group. */
GbDutyRound group_round;

/* Brings the journal of one dataset up to date. */
GbDutyRound journal_round;

/* Expires segments, deletes the objects that nothing needs, and tidies the catalog. */
GbDutyRound collect_round;

/* Moves what queries have left in the spool into the logs, and ends lapsed sessions. */
GbDutyRound logs_round;

/* Looks through the store for orphans, if it is time to. */
GbDutyRound sweep_round;
