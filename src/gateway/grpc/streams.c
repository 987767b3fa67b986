#include "gateway/grpc/streams.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include "common/clock.h"
#include "gateway/grpc/call.h"
#include "gateway/grpc/framing.h"
#include "ingest/formats/otlp/response.h"

enum {
    MAX_STREAMS = 32,
    /* Memory is budgeted as data arrives, so the windows need only keep a far link busy. */
    STREAM_WINDOW_BYTES = 4 * 1024 * 1024,
    CONNECTION_WINDOW_BYTES = 16 * 1024 * 1024,
    MAX_FRAME_BYTES = 256 * 1024,
};

typedef enum {
    STREAM_ARRIVING,
    STREAM_RUNNING,
    STREAM_ANSWERED,
} StreamState;

struct GbStream {
    GbStream *next;
    GbArena *arena;
    int32_t id;
    int bell;
    StreamState state;
    bool is_admitted;
    bool is_closed;   /* for HTTP/2, though its call may still run */
    int64_t deadline; /* for more data, or for the client to take the answer */
    pthread_t thread;
    atomic_bool has_run;
    GbGrpcCall call;
    size_t sent;
};

static int64_t patience(const GbStreams *streams)
{
    return streams->gateway->idle_seconds * GB_SECOND;
}

static nghttp2_nv header(const char *name, const char *value)
{
    return (nghttp2_nv){(uint8_t *)name, (uint8_t *)value, strlen(name), strlen(value), 0};
}

static nghttp2_ssize give_response(nghttp2_session *session, int32_t id, uint8_t *room, size_t size,
                                   uint32_t *flags, nghttp2_data_source *source, void *unused)
{
    (void)unused;
    GbStream *stream = source->ptr;
    const GbBuffer *response = &stream->call.response;
    size_t length = GB_MIN(size, response->length - stream->sent);
    memcpy(room, response->data + stream->sent, length);
    stream->sent += length;

    if (stream->sent == response->length) {
        *flags |= NGHTTP2_DATA_FLAG_EOF | NGHTTP2_DATA_FLAG_NO_END_STREAM;
        nghttp2_submit_trailer(session, id, (nghttp2_nv[]){header("grpc-status", "0")}, 1);
    }
    return (nghttp2_ssize)length;
}

/* A failure is sent as headers alone, which gRPC calls Trailers-Only. */
static void answer(GbStreams *streams, GbStream *stream)
{
    stream->state = STREAM_ANSWERED;
    stream->deadline = clock_monotonic() + patience(streams);
    call_close(&stream->call);

    nghttp2_nv headers[5] = {
        header(":status", "200"),
        header("content-type", "application/grpc"),
        header("grpc-accept-encoding", "identity,gzip,zstd"),
    };
    const GbError *error = &stream->call.error;
    if (error->kind == GB_OK) {
        nghttp2_data_provider2 body = {.source.ptr = stream, .read_callback = give_response};
        nghttp2_submit_response2(streams->session, stream->id, headers, 3, &body);
        return;
    }

    GbArena *arena = stream->arena;
    headers[3] = header("grpc-status", arena_printf(arena, "%d", otlp_status_code(error)));
    headers[4] =
        header("grpc-message", grpc_encode_message(arena, otlp_status_message(arena, error)));
    nghttp2_submit_response2(streams->session, stream->id, headers, COUNT_OF(headers), NULL);
}

static void refuse_for_now(GbStreams *streams, GbStream *stream, const char *reason)
{
    error_fill(&stream->call.error, GB_ERROR_UNAVAILABLE, "%s", reason);
    answer(streams, stream);
}

static void *run_call(void *argument)
{
    GbStream *stream = argument;
    call_run(&stream->call);
    stream->has_run = true;
    eventfd_write(stream->bell, 1);
    return NULL;
}

static GbStream *arriving_stream(nghttp2_session *session, int32_t id)
{
    GbStream *stream = nghttp2_session_get_stream_user_data(session, id);
    return stream && stream->state == STREAM_ARRIVING ? stream : NULL;
}

static int on_begin_headers(nghttp2_session *session, const nghttp2_frame *frame, void *context)
{
    GbStreams *streams = context;
    int32_t id = frame->hd.stream_id;
    if (frame->headers.cat != NGHTTP2_HCAT_REQUEST)
        return 0;

    /* A call that its client has canceled still runs, though HTTP/2 no longer counts it. */
    if (streams->count >= 2 * MAX_STREAMS)
        return nghttp2_submit_rst_stream(session, NGHTTP2_FLAG_NONE, id, NGHTTP2_REFUSED_STREAM);

    GbArena *arena = arena_create();
    GbStream *stream = ARENA_NEW(arena, GbStream);
    *stream = (GbStream){
        .next = streams->first,
        .arena = arena,
        .id = id,
        .bell = streams->bell,
        .deadline = clock_monotonic() + patience(streams),
    };
    call_open(&stream->call, streams->gateway, arena);
    streams->first = stream;
    streams->count++;
    return nghttp2_session_set_stream_user_data(session, id, stream);
}

static int on_header(nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name,
                     size_t name_length, const uint8_t *value, size_t value_length, uint8_t flags,
                     void *unused)
{
    (void)flags;
    (void)unused;
    GbStream *stream = arriving_stream(session, frame->hd.stream_id);
    if (stream && !stream->is_admitted)
        call_add_header(&stream->call, (GbBytes){(const char *)name, name_length},
                        (GbBytes){(const char *)value, value_length});
    return 0;
}

static int on_data(nghttp2_session *session, uint8_t flags, int32_t id, const uint8_t *data,
                   size_t length, void *context)
{
    (void)flags;
    GbStreams *streams = context;
    GbStream *stream = arriving_stream(session, id);
    if (!stream)
        return 0;

    /* Each byte buys a little time, so a trickle cannot hold memory for ever. */
    int64_t latest = clock_monotonic() + patience(streams);
    stream->deadline += (int64_t)length * GB_SECOND / GB_SLOWEST_BYTES_A_SECOND;
    stream->deadline = GB_MIN(stream->deadline, latest);

    if (!call_receive(&stream->call, (GbBytes){(const char *)data, length}))
        answer(streams, stream);
    return 0;
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *context)
{
    GbStreams *streams = context;
    GbStream *stream = arriving_stream(session, frame->hd.stream_id);
    if (!stream || (frame->hd.type != NGHTTP2_HEADERS && frame->hd.type != NGHTTP2_DATA))
        return 0;

    stream->is_admitted = stream->is_admitted || call_admit(&stream->call);
    if (!stream->is_admitted) {
        answer(streams, stream);
        return 0;
    }

    streams->active_at = clock_monotonic();
    if (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) {
        stream->state = STREAM_RUNNING;
        if (pthread_create(&stream->thread, NULL, run_call, stream) != 0)
            refuse_for_now(streams, stream, "the gateway cannot start another thread");
    }
    return 0;
}

/* After an early answer, this asks the client to stop sending. */
static int on_frame_sent(nghttp2_session *session, const nghttp2_frame *frame, void *unused)
{
    (void)unused;
    int32_t id = frame->hd.stream_id;
    if (frame->hd.type == NGHTTP2_HEADERS && (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) &&
        nghttp2_session_get_stream_remote_close(session, id) == 0)
        return nghttp2_submit_rst_stream(session, NGHTTP2_FLAG_NONE, id, NGHTTP2_NO_ERROR);
    return 0;
}

static int on_stream_closed(nghttp2_session *session, int32_t id, uint32_t code, void *unused)
{
    (void)code;
    (void)unused;
    GbStream *stream = nghttp2_session_get_stream_user_data(session, id);
    if (stream)
        stream->is_closed = true;
    return 0;
}

static void start_session(GbStreams *streams)
{
    nghttp2_session_callbacks *callbacks = NULL;
    if (nghttp2_session_callbacks_new(&callbacks) != 0)
        arena_exhausted(sizeof(GbStreams));
    nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, on_begin_headers);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session_callbacks_set_on_frame_send_callback(callbacks, on_frame_sent);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_closed);
    if (nghttp2_session_server_new(&streams->session, callbacks, streams) != 0)
        arena_exhausted(sizeof(GbStreams));
    nghttp2_session_callbacks_del(callbacks);

    static const nghttp2_settings_entry settings[] = {
        {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, MAX_STREAMS},
        {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, STREAM_WINDOW_BYTES},
        {NGHTTP2_SETTINGS_MAX_FRAME_SIZE, MAX_FRAME_BYTES},
    };
    nghttp2_submit_settings(streams->session, NGHTTP2_FLAG_NONE, settings, COUNT_OF(settings));
    nghttp2_session_set_local_window_size(streams->session, NGHTTP2_FLAG_NONE, 0,
                                          CONNECTION_WINDOW_BYTES);
}

bool streams_open(GbStreams *streams, GbGateway *gateway)
{
    *streams = (GbStreams){
        .gateway = gateway,
        .bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC),
        .active_at = clock_monotonic(),
    };
    if (streams->bell < 0)
        return false;
    start_session(streams);
    return true;
}

static void remove_stream(GbStreams *streams, GbStream **link)
{
    GbStream *stream = *link;
    *link = stream->next;
    streams->count--;

    if (stream->state == STREAM_RUNNING)
        pthread_join(stream->thread, NULL);
    call_close(&stream->call);
    arena_destroy(stream->arena);
}

void streams_close(GbStreams *streams)
{
    nghttp2_session_del(streams->session);

    /* Those that are still arriving give their memory back before any is waited for. */
    for (GbStream *stream = streams->first; stream; stream = stream->next)
        stream->is_closed = true;
    streams_sweep(streams);

    while (streams->first)
        remove_stream(streams, &streams->first);
    close(streams->bell);
}

static void tend_stream(GbStreams *streams, GbStream *stream, int64_t now)
{
    bool is_overdue = !stream->is_closed && now >= stream->deadline;
    if (stream->state == STREAM_RUNNING && stream->has_run) {
        pthread_join(stream->thread, NULL);
        stream->state = STREAM_ANSWERED;
        if (!stream->is_closed)
            answer(streams, stream);
    } else if (stream->state == STREAM_ARRIVING && is_overdue) {
        refuse_for_now(streams, stream, "the call's message arrived too slowly");
    } else if (stream->state == STREAM_ANSWERED && is_overdue) {
        nghttp2_session_terminate_session(streams->session, NGHTTP2_NO_ERROR);
    }
}

int64_t streams_tend(GbStreams *streams)
{
    eventfd_t rings;
    eventfd_read(streams->bell, &rings);

    int64_t now = clock_monotonic();
    int64_t next = INT64_MAX;
    for (GbStream *stream = streams->first; stream; stream = stream->next) {
        if (stream->is_admitted && stream->state != STREAM_ANSWERED)
            streams->active_at = now;
        tend_stream(streams, stream, now);
        if (stream->state != STREAM_RUNNING && !stream->is_closed)
            next = GB_MIN(next, stream->deadline);
    }
    return next;
}

void streams_sweep(GbStreams *streams)
{
    for (GbStream **link = &streams->first; *link;) {
        if ((*link)->is_closed && (*link)->state != STREAM_RUNNING)
            remove_stream(streams, link);
        else
            link = &(*link)->next;
    }
}
