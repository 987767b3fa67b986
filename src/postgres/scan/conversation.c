#include "postgres/scan/conversation.h"

#include <miscadmin.h>

#include "common/limits.h"

#define RECEIVE_SIZE (16 * GB_KIB)
#define SEND_SIZE (256 * GB_KIB)

bool conversation_begin(GbConversation *talk, const GbWorkerAddress *worker, GbError *error)
{
    talk->worker = *worker;
    talk->has_sent_task = false;
    talk->is_uploading = false;
    talk->silence = 0;
    talk->output.length = 0;
    talk->sent = 0;
    talk->input.length = 0;
    talk->consumed = 0;

    talk->link = link_acquire(worker, error);
    return talk->link != NULL;
}

static bool damaged(GbError *error)
{
    return error_set(error, GB_ERROR_INTERNAL, "a worker's reply is damaged");
}

static void queue_task(GbConversation *talk)
{
    size_t start = message_start(&talk->output, GB_MESSAGE_TASK);
    task_encode(&talk->output, &talk->task, talk->worker.secret, clock_now());
    message_finish(&talk->output, start);
    talk->has_sent_task = true;
}

static bool queue_batch(GbConversation *talk, GbError *error)
{
    uint64 index = cursor_below(&talk->needed_batches, talk->task.batches.count);
    if (talk->needed_batches.failed)
        return damaged(error);

    size_t start = message_start(&talk->output, GB_MESSAGE_BATCH);
    dataset_append_blob(talk->dataset, &talk->task.batches.items[index], &talk->output);
    message_finish(&talk->output, start);
    talk->is_uploading = talk->needed_batches.left > 0;
    return true;
}

static void queue_partial(GbConversation *talk)
{
    GbRowBatch rows = {0};
    while (talk->next_part < talk->parts.count &&
           !intake_next(talk->parts.items[talk->next_part], &rows))
        talk->next_part++;
    talk->is_uploading = talk->next_part < talk->parts.count;

    size_t start = message_start(&talk->output, GB_MESSAGE_PARTIAL);
    if (talk->is_uploading) {
        buffer_put_varint(&talk->output, rows.count);
        buffer_append_bytes(&talk->output, rows.datums);
    }
    message_finish(&talk->output, start);
}

/* The request is copied, as pulses that come during the upload overwrite the input. */
static void start_upload(GbConversation *talk, GbBytes request)
{
    talk->is_uploading = true;
    talk->request.arena = talk->input.arena;
    talk->request.length = 0;
    buffer_append_bytes(&talk->request, request);
    talk->needed_batches = cursor_over(buffer_bytes(&talk->request));
    talk->next_part = 0;
    for (size_t i = 0; i < talk->parts.count; i++)
        intake_rewind(talk->parts.items[i]);
}

static bool refill_output(GbConversation *talk, GbError *error)
{
    talk->output.length = 0;
    talk->sent = 0;
    if (!talk->has_sent_task)
        queue_task(talk);

    while (talk->is_uploading && talk->output.length < SEND_SIZE) {
        if (talk->task.stage == GB_STAGE_MERGE)
            queue_partial(talk);
        else if (!queue_batch(talk, error))
            return false;
    }
    return true;
}

static bool send_all(GbConversation *talk, bool *is_all_sent, GbError *error)
{
    for (;;) {
        CHECK_FOR_INTERRUPTS();
        if (talk->sent == talk->output.length && !refill_output(talk, error))
            return false;
        *is_all_sent = talk->output.length == 0;
        if (*is_all_sent)
            return true;

        size_t before = talk->sent;
        GbBytes rest = {talk->output.data + before, talk->output.length - before};
        if (!link_send(talk->link, rest, &talk->sent, error))
            return false;
        if (talk->sent == before)
            return true;
        talk->silence = 0;
    }
}

/* Toward an input that holds `size` bytes that are not consumed. */
static bool fill(GbConversation *talk, size_t size, bool *is_full, GbError *error)
{
    GbBuffer *input = &talk->input;
    *is_full = input->length - talk->consumed >= size;
    if (!*is_full && talk->consumed > 0) {
        input->length -= talk->consumed;
        memmove(input->data, input->data + talk->consumed, input->length);
        talk->consumed = 0;
    }

    while (!*is_full) {
        size_t before = input->length;
        if (!link_receive(talk->link, input, Max(size - before, RECEIVE_SIZE), error))
            return false;
        if (input->length == before)
            return true;
        talk->silence = 0;
        *is_full = input->length >= size;
    }
    return true;
}

static bool receive(GbConversation *talk, GbMessageKind *kind, GbBytes *body, bool *is_whole,
                    GbError *error)
{
    if (!fill(talk, GB_MESSAGE_HEADER_SIZE, is_whole, error))
        return false;
    if (!*is_whole)
        return true;

    size_t size = 0;
    GbBytes header = {talk->input.data + talk->consumed, GB_MESSAGE_HEADER_SIZE};
    if (!message_read_header(header, kind, &size, error) ||
        !fill(talk, GB_MESSAGE_HEADER_SIZE + size, is_whole, error))
        return false;

    if (*is_whole) {
        *body = (GbBytes){talk->input.data + talk->consumed + GB_MESSAGE_HEADER_SIZE, size};
        talk->consumed += GB_MESSAGE_HEADER_SIZE + size;
    }
    return true;
}

/* Pulses may follow a task's last message. Half of one would put the link's next task out of step.
 */
static void end(GbConversation *talk)
{
    size_t unread = talk->input.length - talk->consumed;
    if (!link_is_full(talk->link) && unread % GB_MESSAGE_HEADER_SIZE == 0)
        link_keep(&talk->link);
    link_close(&talk->link);
}

static bool read_report(GbConversation *talk, GbMessageKind kind, GbBytes body, GbReport *report,
                        GbError *error)
{
    report->kind = kind;
    if (kind == GB_MESSAGE_ERROR) {
        failure_decode(body, error);
        return true;
    }

    GbCursor cursor = cursor_over(body);
    report->stats = stats_decode(&cursor);
    if (kind == GB_MESSAGE_ROWS) {
        report->rows = (GbRowBatch){.origin = cursor_varint(&cursor)};
        report->rows.count = cursor_varint(&cursor);
        report->rows.datums = cursor_take(&cursor, cursor.left);
    } else if (kind == GB_MESSAGE_DONE || kind == GB_MESSAGE_DECLINED) {
        end(talk);
    } else {
        cursor_fail(&cursor);
    }
    return !cursor.failed || damaged(error);
}

bool conversation_advance(GbConversation *talk, GbReport *report, GbError *error)
{
    report->kind = GB_MESSAGE_PULSE;
    bool may_go_on = false;
    if (!link_connect(talk->link, &may_go_on, error))
        return false;

    while (may_go_on) {
        bool is_all_sent = false;
        if (!send_all(talk, &is_all_sent, error))
            return false;

        /* A worker that is too busy to take more still sends pulses. */
        may_go_on = is_all_sent || link_is_full(talk->link);
        GbMessageKind kind = GB_MESSAGE_PULSE;
        GbBytes body;
        if (may_go_on && !receive(talk, &kind, &body, &may_go_on, error))
            return false;

        if (may_go_on && kind == GB_MESSAGE_NEED)
            start_upload(talk, body);
        else if (may_go_on && kind != GB_MESSAGE_PULSE)
            return read_report(talk, kind, body, report, error);
    }
    return true;
}
