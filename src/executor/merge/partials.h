/* The parts' rows, as the backend passes them on to the worker that merges them. */
#pragma once

#include "executor/channel.h"
#include "executor/compute/evaluate.h"
#include "executor/merge/split.h"

typedef struct {
    GbSplit split;
    GbChannel *channel;
    bool have_ended;
} GbPartials;

/* Asks the backend to send them. */
bool partials_request(GbPartials *partials, GbArena *arena, GbError *error);

/* The next rows, with a column for each output of the partial query. None at the end. */
bool partials_read(GbPartials *partials, GbArena *arena, GbChunk *chunk, GbError *error);

/* The backend sends them all before it listens, so a merge that fails must still take them. */
void partials_skip_rest(GbPartials *partials);
