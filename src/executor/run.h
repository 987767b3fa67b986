/* Running one task, from its hot batches to its last row. */
#pragma once

#include "executor/duckdb/engine.h"

/* Fills in the rest of the job, sends the rows unless it declines, and gives the final stats. */
bool run_job(GbJob *job, GbEngineSession *engine, GbChannel *channel, GbTaskStats *stats,
             GbError *error);
