/* The last stage of a plan: from results to rows sent to the backend. Threads may share it. */
#pragma once

#include "executor/channel.h"
#include "executor/scan/scan.h"

typedef struct GbOutput GbOutput;

GbOutput *output_create(GbArena *arena, const GbPlan *plan, GbScan *scan, GbChannel *channel);

/* Blocks for as long as the backend does not read. Only a stream's rows have an origin. */
bool output_write(GbOutput *output, GbArena *scratch, GbChunk results, uint64_t origin,
                  GbError *error);

/* Whether the limit has been reached. */
bool output_is_complete(GbOutput *output);
