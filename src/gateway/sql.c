/*
 * POST /v1/sql. Each request logs in afresh with its key as the password, so it has exactly that
 * key's rights, and nothing that it sets or leaves open can reach another request.
 */
#include "gateway/key_session.h"
#include "gateway/reply.h"
#include "gateway/routes.h"

/* The status line waits for the first piece, so an error within that still gets its own. */
#define PIECE_BYTES (64 * GB_KIB)

typedef struct {
    GbSession *session;
    bool done;
    bool never_cuts; /* for a browser, which may discard what came just before a cut */
} GbSqlRun;

static void close_run(void *context)
{
    GbSqlRun *run = context;
    session_close(run->session);
}

/* Appends rows until the piece is full. Unless `patient`, it ends early when the server pauses. */
static bool read_piece(GbSqlRun *run, GbBuffer *piece, bool patient, GbError *error)
{
    GbStep step = {.kind = GB_STEP_ROW};
    while (piece->length < PIECE_BYTES && step.kind != GB_STEP_WAITING && !run->done) {
        if (!session_next(run->session, patient || piece->length == 0, &step, error))
            return false;
        if (step.kind == GB_STEP_ROW)
            row_append_json(piece, step.headings, step.cells, step.column_count);
        run->done = step.kind == GB_STEP_ALL_DONE;
    }
    return true;
}

static GbStreamState next_piece(void *context, GbBuffer *piece)
{
    GbSqlRun *run = context;
    GbError error;
    if (read_piece(run, piece, false, &error))
        return run->done ? GB_STREAM_DONE : GB_STREAM_MORE;

    if (run->never_cuts)
        buffer_put_u8(piece, '\n');
    reply_append_error(piece, &error, session_sqlstate(run->session));
    return run->never_cuts ? GB_STREAM_DONE : GB_STREAM_BROKEN;
}

static bool start_run(GbRequest *request, GbSqlRun *run, GbError *error)
{
    run->session = key_session_open(request, error);
    return run->session && session_start_request(run->session, key_session_body(request), error);
}

bool route_sql(GbRequest *request, GbReply *reply, GbError *error)
{
    GbSqlRun *run = ARENA_NEW(request->arena, GbSqlRun);
    const char *late_error = request_parameter(request, "late_error");
    run->never_cuts = late_error && strcmp(late_error, "marked") == 0;
    reply->content_type = "application/x-ndjson";
    reply->stream = (GbReplyStream){.close = close_run, .context = run};

    if (!start_run(request, run, error) || !read_piece(run, &reply->body, true, error)) {
        reply->sqlstate = run->session ? session_sqlstate(run->session) : NULL;
        return false;
    }
    if (!run->done)
        reply->stream.next = next_piece;
    return true;
}
