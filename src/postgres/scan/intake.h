/*
 * What lets a task be run again without any row arriving twice.
 *
 * A stream yields each block's rows in the same order every time, so it is enough to count those
 * taken from each, and skip as many later. Groups and sorted rows have no such handle. They are
 * held back, in memory and then in a temporary file, until their task is done.
 */
#pragma once

#include "postgres/bridge.h"

/* A ROWS message, after its stats. */
typedef struct {
    uint64 origin;
    uint64 count;
    GbBytes datums;
    uint64 repeated; /* so many of the first have arrived before */
} GbRowBatch;

typedef struct GbIntake GbIntake;

/* Both live in the current memory context. Past `most_bytes` the second lets all its rows go. */
GbIntake *intake_counting(GbArena *arena);
GbIntake *intake_holding(size_t most_bytes, int memory_kib);

/* Whether to use the rows now, all but those that it marks as repeated. If not, it holds them. */
bool intake_take(GbIntake *intake, GbRowBatch *rows);

/* The task is done, so the held rows may go. */
void intake_release(GbIntake *intake);

/* The next of those that it has let go, valid until the next call. */
bool intake_next(GbIntake *intake, GbRowBatch *rows);

/* Makes intake_next start again from the first. */
void intake_rewind(GbIntake *intake);

/* The task starts anew. False if that could repeat rows. */
bool intake_restart(GbIntake *intake);

/* Removes its file, which an aborted transaction does by itself. */
void intake_close(GbIntake *intake);
