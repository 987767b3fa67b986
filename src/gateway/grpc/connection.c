#include "gateway/grpc/connection.h"

#include <poll.h>

#include "common/clock.h"
#include "common/shutdown.h"
#include "gateway/grpc/link.h"
#include "gateway/grpc/streams.h"

#define READ_BYTES (128 * GB_KIB)

typedef struct {
    GbGrpcLink link;
    GbStreams streams;
    int64_t patience;
    int64_t closes_at; /* 0 until the client has been told to go away */
    char *input;
    GbBuffer output;
} Connection;

static bool send_output(Connection *self)
{
    self->output.length = 0;
    const uint8_t *data = NULL;
    nghttp2_ssize length;
    while ((length = nghttp2_session_mem_send2(self->streams.session, &data)) > 0)
        buffer_append(&self->output, data, (size_t)length);

    int64_t deadline = clock_monotonic() + self->patience;
    return grpc_link_write(&self->link, buffer_bytes(&self->output), deadline) && length == 0;
}

static bool receive_input(Connection *self)
{
    size_t length = 0;
    return grpc_link_read(&self->link, self->input, READ_BYTES, &length) &&
           nghttp2_session_mem_recv2(self->streams.session, (uint8_t *)self->input, length) >= 0;
}

/* The calls that have begun may finish, and the client sends later ones on a new connection. */
static void send_away(Connection *self)
{
    nghttp2_session *session = self->streams.session;
    nghttp2_submit_goaway(session, NGHTTP2_FLAG_NONE,
                          nghttp2_session_get_last_proc_stream_id(session), NGHTTP2_NO_ERROR, NULL,
                          0);
    self->closes_at = clock_monotonic() + GB_DRAIN_PATIENCE;
}

static void await_change(const Connection *self, int64_t deadline)
{
    struct pollfd watched[] = {
        {.fd = self->link.socket, .events = POLLIN},
        {.fd = self->streams.bell, .events = POLLIN},
        {.fd = self->closes_at ? -1 : shutdown_descriptor(), .events = POLLIN},
    };
    int64_t left = deadline - clock_monotonic();
    if (left > 0 && !grpc_link_has_input(&self->link))
        poll(watched, COUNT_OF(watched), (int)(left / GB_MILLISECOND) + 1);
}

/* Pings and calls without a key do not keep a connection open. */
static bool take_turn(Connection *self)
{
    int64_t next_due = streams_tend(&self->streams);
    int64_t idle_at = self->streams.active_at + self->patience;
    if (!self->closes_at && (shutdown_requested() || clock_monotonic() >= idle_at))
        send_away(self);

    nghttp2_session *session = self->streams.session;
    if (!send_output(self) ||
        (!nghttp2_session_want_read(session) && !nghttp2_session_want_write(session)) ||
        (self->closes_at && clock_monotonic() >= self->closes_at))
        return false;

    streams_sweep(&self->streams);
    await_change(self, GB_MIN(next_due, self->closes_at ? self->closes_at : idle_at));
    return receive_input(self);
}

void connection_serve(GbGateway *gateway, const GbTls *tls, int socket)
{
    GbArena *arena = arena_create();
    Connection self = {
        .patience = gateway->idle_seconds * GB_SECOND,
        .input = arena_alloc(arena, READ_BYTES, 1),
        .output.arena = arena,
    };

    bool is_open = grpc_link_open(&self.link, socket, tls, clock_monotonic() + self.patience) &&
                   streams_open(&self.streams, gateway);
    while (is_open && take_turn(&self))
        continue;

    grpc_link_close(&self.link);
    if (is_open)
        streams_close(&self.streams);
    arena_destroy(arena);
}
