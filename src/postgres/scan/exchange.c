#include "postgres/scan/exchange.h"

#include <miscadmin.h>

#include "common/clock.h"
#include "common/limits.h"
#include "postgres/scan/link.h"
#include "query/protocol.h"

enum {
    /* A task that takes its worker down, or finds the store down, must not go on doing so. */
    MAX_LOST_TASKS = 4,
    /* How far to read ahead for the end of a task, which saves its connection. */
    MAX_SKIPPED_MESSAGES = 4,
};

#define RECEIVE_SIZE (16 * GB_KIB)
#define SEND_SIZE (256 * GB_KIB)

/* Long enough for a supervisor to restart a worker. */
#define RETRY_PERIOD (10 * GB_SECOND)
#define RETRY_PAUSE (50 * GB_MILLISECOND)

struct GbExchange {
    GbArena *arena;
    const GbDataset *dataset;
    GbTask *task;
    GbLink *link;
    MemoryContextCallback cleanup;

    GbBuffer output;
    GbBuffer input;
    size_t consumed; /* of the input */
    GbCursor rows;
    uint64 rows_left;
    GbDatum *row;
    GbTaskStats *stats;

    bool has_returned_rows;
    bool is_done;
    int lost_tasks;
    int64 retry_deadline; /* 0 before the first failure */
};

typedef struct {
    GbMessageKind kind;
    GbBytes body;
} Message;

static void close_link(void *exchange)
{
    link_close(&((GbExchange *)exchange)->link);
}

GbExchange *exchange_create(GbArena *arena, const GbDataset *dataset, GbTask *task,
                            GbTaskStats *stats)
{
    GbExchange *exchange = palloc_object(GbExchange);
    *exchange = (GbExchange){
        .arena = arena,
        .dataset = dataset,
        .task = task,
        .stats = stats,
        .cleanup = {.func = close_link, .arg = exchange},
        .output = {.arena = arena},
        .input = {.arena = arena},
        .row = ARENA_ARRAY(arena, GbDatum, task->query.outputs.count),
    };
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &exchange->cleanup);
    return exchange;
}

static bool flush(GbExchange *exchange, GbError *error)
{
    GbBytes pending = buffer_bytes(&exchange->output);
    exchange->output.length = 0;
    return link_send(exchange->link, pending, error);
}

static bool send_task(GbExchange *exchange, GbError *error)
{
    if (!link_acquire(exchange->arena, exchange->dataset, &exchange->link, error))
        return false;

    exchange->input.length = 0;
    exchange->consumed = 0;
    size_t start = message_start(&exchange->output, GB_MESSAGE_TASK);
    task_encode(&exchange->output, exchange->task, link_secret(exchange->link), clock_now());
    message_finish(&exchange->output, start);
    return flush(exchange, error);
}

static bool damaged(GbError *error)
{
    return error_set(error, GB_ERROR_INTERNAL, "a worker's reply is damaged");
}

static bool send_batches(GbExchange *exchange, GbBytes request, GbError *error)
{
    const GbTask *task = exchange->task;
    GbCursor cursor = cursor_over(request);
    while (cursor.left > 0) {
        uint64 index = cursor_below(&cursor, task->batches.count);
        if (cursor.failed)
            return damaged(error);

        size_t start = message_start(&exchange->output, GB_MESSAGE_BATCH);
        dataset_append_blob(exchange->dataset, &task->batches.items[index], &exchange->output);
        message_finish(&exchange->output, start);
        if (exchange->output.length >= SEND_SIZE && !flush(exchange, error))
            return false;
    }
    return flush(exchange, error);
}

/* Until the input holds `size` bytes that are not consumed. */
static bool fill(GbExchange *exchange, size_t size, bool may_wait, GbError *error)
{
    GbBuffer *input = &exchange->input;
    if (input->length - exchange->consumed >= size)
        return true;

    if (exchange->consumed > 0) {
        input->length -= exchange->consumed;
        memmove(input->data, input->data + exchange->consumed, input->length);
        exchange->consumed = 0;
    }
    while (input->length < size) {
        size_t room = Max(size - input->length, RECEIVE_SIZE);
        if (!link_receive(exchange->link, input, room, may_wait, error))
            return false;
    }
    return true;
}

static bool receive(GbExchange *exchange, bool may_wait, Message *message, GbError *error)
{
    if (!fill(exchange, GB_MESSAGE_HEADER_SIZE, may_wait, error))
        return false;

    size_t size = 0;
    GbBytes header = {exchange->input.data + exchange->consumed, GB_MESSAGE_HEADER_SIZE};
    if (!message_read_header(header, &message->kind, &size, error))
        return false;
    exchange->consumed += GB_MESSAGE_HEADER_SIZE;

    if (!fill(exchange, size, may_wait, error))
        return false;
    message->body = (GbBytes){exchange->input.data + exchange->consumed, size};
    exchange->consumed += size;
    return true;
}

static bool take_rows(GbExchange *exchange, Message message, GbError *error)
{
    if (message.kind != GB_MESSAGE_ROWS && message.kind != GB_MESSAGE_DONE)
        return damaged(error);

    exchange->rows = cursor_over(message.body);
    *exchange->stats = stats_decode(&exchange->rows);
    exchange->is_done = message.kind == GB_MESSAGE_DONE;
    exchange->rows_left = exchange->is_done ? 0 : cursor_varint(&exchange->rows);
    if (exchange->rows.failed)
        return damaged(error);

    if (exchange->is_done)
        link_keep(&exchange->link);
    return true;
}

/* Takes the conversation one message further. */
static bool advance(GbExchange *exchange, GbError *error)
{
    if (!exchange->link && !send_task(exchange, error))
        return false;

    Message message;
    if (!receive(exchange, true, &message, error)) {
        exchange->lost_tasks++;
        return false;
    }

    if (message.kind == GB_MESSAGE_NEED)
        return send_batches(exchange, message.body, error);
    if (message.kind != GB_MESSAGE_ERROR)
        return take_rows(exchange, message, error);

    exchange->lost_tasks++;
    failure_decode(message.body, error);
    return false;
}

/* After a failure: waits and returns true if the task should be tried again. */
static bool prepare_retry(GbExchange *exchange, GbError *error)
{
    link_close(&exchange->link);
    if (error->kind != GB_ERROR_UNAVAILABLE && error->kind != GB_ERROR_CANCELED)
        return false;

    /* A worker cancels a task of its own accord only when it shuts down. */
    error->kind = GB_ERROR_UNAVAILABLE;
    link_close_idle();
    if (exchange->has_returned_rows)
        return error_hint(error, "Some rows had been returned already. Run the query again.");

    if (exchange->retry_deadline == 0) {
        exchange->retry_deadline = clock_monotonic() + RETRY_PERIOD;
        return true;
    }
    if (exchange->lost_tasks < MAX_LOST_TASKS && clock_monotonic() < exchange->retry_deadline) {
        link_pause(RETRY_PAUSE);
        return true;
    }
    return error->hint[0] ? false : error_hint(error, "See `gobble status` and the worker's log.");
}

const GbDatum *exchange_next(GbExchange *exchange, GbError *error)
{
    while (exchange->rows_left == 0 && !exchange->is_done) {
        CHECK_FOR_INTERRUPTS();
        if (!advance(exchange, error) && !prepare_retry(exchange, error))
            return NULL;
    }

    error->kind = GB_OK;
    if (exchange->is_done)
        return NULL;

    const GbExprList *outputs = &exchange->task->query.outputs;
    for (size_t i = 0; i < outputs->count; i++)
        exchange->row[i] = datum_decode(&exchange->rows, outputs->items[i]->type);
    if (exchange->rows.failed) {
        damaged(error);
        return NULL;
    }

    exchange->rows_left--;
    exchange->has_returned_rows = true;
    return exchange->row;
}

void exchange_finish(GbExchange *exchange)
{
    GbError ignored;
    Message message;
    for (int i = 0; i < MAX_SKIPPED_MESSAGES && exchange->link; i++) {
        if (!receive(exchange, false, &message, &ignored) ||
            !take_rows(exchange, message, &ignored))
            break;
    }
    link_close(&exchange->link);
}
