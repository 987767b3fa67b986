/* One try at a task, on one worker (query/protocol.h). Nothing here waits. */
#pragma once

#include "postgres/scan/intake.h"
#include "postgres/scan/link.h"
#include "query/protocol.h"

typedef GB_ARRAY(GbIntake *) GbIntakes;

/* The first five members are for the caller to set. */
typedef struct {
    const GbDataset *dataset;
    GbTask task;
    GbIntakes parts; /* whose rows a merge is sent */
    GbBuffer output;
    GbBuffer input;

    GbWorkerAddress worker;
    GbLink *link; /* NULL before it begins, and once it has ended */
    bool has_sent_task;
    int64 silence; /* for the caller to add its waits to; any traffic clears it */

    size_t sent;     /* of the output */
    size_t consumed; /* of the input */
    bool is_uploading;
    GbBuffer request;
    GbCursor needed_batches; /* in the request */
    size_t next_part;
} GbConversation;

typedef struct {
    GbMessageKind kind; /* ROWS, DONE, DECLINED or ERROR; or PULSE, if there is nothing to tell */
    GbTaskStats stats;
    GbRowBatch rows; /* valid until the next call */
} GbReport;

bool conversation_begin(GbConversation *talk, const GbWorkerAddress *worker, GbError *error);

/*
 * Goes on until the worker reports something, or the link would have to wait. An ERROR fills the
 * error too, but only a fault of the link returns false.
 */
bool conversation_advance(GbConversation *talk, GbReport *report, GbError *error);
