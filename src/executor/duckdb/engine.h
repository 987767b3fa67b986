/* DuckDB, which groups, aggregates and sorts. It can open no file but those it spills to. */
#pragma once

#include "executor/output.h"

typedef struct GbEngine GbEngine;

/* Runs one plan at a time. */
typedef struct GbEngineSession GbEngineSession;

GbEngine *engine_open(GbArena *arena, size_t threads, uint64_t memory_bytes,
                      const char *spill_folder, GbError *error);
void engine_close(GbEngine *engine);

/* It connects to DuckDB only when it first runs a plan. */
GbEngineSession *engine_session_create(GbArena *arena, GbEngine *engine);
void engine_disconnect(GbEngineSession *session);

/* Runs DuckDB's stage of the job's plan from the scan into the output. */
bool engine_run(GbEngineSession *session, const GbJob *job, GbScan *scan, GbOutput *output,
                GbError *error);

/* Makes engine_run fail soon. Any thread may call it. */
void engine_interrupt(GbEngineSession *session);
