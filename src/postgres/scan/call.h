/*
 * One task, carried through to its end: if its worker dies, stalls or meets a passing fault, it
 * runs on another. Only calls_wait waits, and also on the latch, so a cancel raises its error at
 * once.
 */
#pragma once

#include "postgres/scan/conversation.h"
#include "postgres/scan/shares.h"

typedef struct GbCall GbCall;
typedef GB_ARRAY(GbCall *) GbCalls;

/* All of it is borrowed. */
typedef struct {
    GbArena *arena;
    const GbDataset *dataset;
    GbShares *shares; /* kept up with the workers' reports */
    const GbTask *task;
    const GbWorkerAddress *worker; /* to try first; NULL for the dataset's usual one */
    GbIntake *intake;
    GbIntakes parts; /* for a merge */
} GbCallTerms;

typedef enum {
    GB_CALL_WAITING,
    GB_CALL_ROWS, /* which are valid until the next step */
    GB_CALL_HELD, /* rows came, and its intake has them */
    GB_CALL_DONE,
    GB_CALL_DECLINED,
    GB_CALL_FAILED,
} GbCallStatus;

/* It lives in the current memory context, whose reset cancels the task. */
GbCall *call_create(GbCallTerms terms);

/* Goes on until there is something to tell. Once it is done, it stays so. */
GbCallStatus call_step(GbCall *call, GbRowBatch *rows, GbError *error);

/* Until one of them may get further. Each must have been found waiting, or done. */
void calls_wait(const GbCalls *calls);

GbIntake *call_intake(const GbCall *call);

/* That of its latest try. */
const GbWorkerAddress *call_worker(const GbCall *call);

/* Cancels it, unless its end has arrived already. */
void call_finish(GbCall *call);
