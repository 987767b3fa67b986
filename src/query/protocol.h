/*
 * The conversation between a backend and a worker, over one TCP connection for each running task.
 *
 *   backend                       worker
 *   TASK               ---->
 *                      <----      NEED     if it lacks some of the task's hot batches, or merges
 *   BATCH, for each    ---->
 *   or PARTIAL, many   ---->
 *                      <----      ROWS     any number of times
 *                      <----      DONE, DECLINED or ERROR
 *
 * A worker sends PULSE now and then while it has a task, which tells a long one from a stalled one.
 * After DONE or DECLINED the connection takes another task. Closing it cancels the task.
 * This file only makes and reads messages; each side does its own waiting.
 */
#pragma once

#include "common/clock.h"
#include "common/error.h"
#include "query/task.h"

#define GB_PULSE_INTERVAL (250 * GB_MILLISECOND)

typedef enum {
    GB_MESSAGE_TASK = 1,
    GB_MESSAGE_NEED,  /* varints: indexes into the task's batches */
    GB_MESSAGE_BATCH, /* the blob, in the order asked for */

    /*
     * Stats, two varints, then each row's outputs as datums. The first varint numbers the block or
     * batch that a stream's rows come from, and the second counts them.
     */
    GB_MESSAGE_ROWS,
    GB_MESSAGE_DONE, /* stats */
    GB_MESSAGE_ERROR,
    GB_MESSAGE_DECLINED, /* stats; it would have had to read more than the task's most_rows */
    GB_MESSAGE_PARTIAL,  /* a varint count, and that many rows of a part; the last one is empty */
    GB_MESSAGE_PULSE,
} GbMessageKind;

enum {
    /* A byte for the kind, then four for the length of the body. */
    GB_MESSAGE_HEADER_SIZE = 5,
};

/* Appends a header, and returns what message_finish needs once the body has been appended. */
size_t message_start(GbBuffer *out, GbMessageKind kind);
void message_finish(GbBuffer *out, size_t start);

/* Reads GB_MESSAGE_HEADER_SIZE bytes. Fails on an unknown kind or a body past the limit. */
bool message_read_header(GbBytes header, GbMessageKind *kind, size_t *body_size, GbError *error);

/* Signs the task with the worker's secret, as that announced it in the catalog. */
void task_encode(GbBuffer *out, const GbTask *task, const char *secret, int64_t now);

/*
 * Reads no further than a wrong signature, which is GB_ERROR_UNAVAILABLE as the worker has changed.
 * Also refuses a task that is old, or that names an object of another tenant.
 *
 * Decoders borrow text from their input, and report a short or damaged one through the cursor.
 */
GbTask *task_decode(GbArena *arena, GbBytes body, const char *secret, int64_t now, GbError *error);

void query_encode(GbBuffer *out, const GbQuery *query);
GbQuery query_decode(GbArena *arena, GbCursor *cursor);

void stats_encode(GbBuffer *out, const GbTaskStats *stats);
GbTaskStats stats_decode(GbCursor *cursor);

void datum_encode(GbBuffer *out, GbType type, GbDatum datum);
GbDatum datum_decode(GbCursor *cursor, GbType type);

void failure_encode(GbBuffer *out, const GbError *error);
void failure_decode(GbBytes body, GbError *error);
