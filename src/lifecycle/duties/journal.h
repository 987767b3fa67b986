/*
 * Writing the journal, from which a lost catalog can be rebuilt. sql/recovery/journal.sql explains
 * it.
 */
#pragma once

#include "lifecycle/duty.h"

/* As journal_round, but it does not wait for a large dataset's turn. */
GbDutyRound journal_urgently;
