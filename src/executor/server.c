#include "executor/server.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/log.h"
#include "common/shutdown.h"

#define REAP_INTERVAL (20 * GB_MILLISECOND)

enum {
    /* Each holds a thread. A backend is one only until its first task has arrived. */
    MAX_STRANGERS = 256,
};

/* The places of what is polled: these two, then each session's socket. */
enum {
    WATCH_SHUTDOWN,
    WATCH_LISTENER,
    WATCH_FIRST_SESSION,
};

typedef struct {
    GbArena *arena;
    const GbWorker *worker;
    GB_ARRAY(struct pollfd) watched;
    GB_ARRAY(GbWorkerSession *) sessions;
    bool is_draining;
    bool any_ending;
    int64_t next_pulse;
} Server;

/* The oldest goes rather than the newcomer, or idle connections would lock every backend out. */
static void make_room_for_stranger(const Server *server)
{
    GbWorkerSession *oldest = NULL;
    size_t count = 0;
    for (size_t i = 0; i < server->sessions.count; i++) {
        GbWorkerSession *session = server->sessions.items[i];
        if (!worker_session_is_stranger(session))
            continue;

        count++;
        if (!oldest || worker_session_started_at(session) < worker_session_started_at(oldest))
            oldest = session;
    }
    if (count >= MAX_STRANGERS)
        worker_session_cancel(oldest);
}

static void accept_session(Server *server)
{
    int socket = accept4(server->watched.items[WATCH_LISTENER].fd, NULL, NULL, SOCK_CLOEXEC);
    if (socket < 0) {
        /* Out of descriptors, most likely: the listener stays readable, so do not spin on it. */
        shutdown_wait(REAP_INTERVAL);
        return;
    }

    const int on = 1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
    setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof(on));

    make_room_for_stranger(server);
    GbError error;
    GbWorkerSession *session = worker_session_start(server->worker, socket, &error);
    if (!session) {
        log_failure(&error, "cannot take a connection");
        return;
    }
    ARRAY_PUSH(server->arena, &server->sessions, session);
    ARRAY_PUSH(server->arena, &server->watched, (struct pollfd){.fd = socket, .events = POLLRDHUP});
}

/* Cancels sessions whose backend hung up, or that are idle in a drain, and frees ended ones. */
static void reap_sessions(Server *server)
{
    struct pollfd *sockets = server->watched.items + WATCH_FIRST_SESSION;
    server->any_ending = false;

    for (size_t i = server->sessions.count; i-- > 0;) {
        GbWorkerSession *session = server->sessions.items[i];
        if (sockets[i].revents || (server->is_draining && !worker_session_is_busy(session))) {
            worker_session_cancel(session);
            sockets[i] = (struct pollfd){.fd = -1};
        }

        if (worker_session_has_ended(session)) {
            worker_session_destroy(session);
            server->sessions.items[i] = server->sessions.items[--server->sessions.count];
            sockets[i] = server->watched.items[--server->watched.count];
        } else if (sockets[i].fd < 0) {
            server->any_ending = true;
        }
    }
}

static void pulse_when_due(Server *server)
{
    int64_t now = clock_monotonic();
    if (now < server->next_pulse)
        return;

    server->next_pulse = now + GB_PULSE_INTERVAL;
    for (size_t i = 0; i < server->sessions.count; i++)
        worker_session_tend(server->sessions.items[i]);
}

static void serve_a_moment(Server *server)
{
    int64_t timeout = server->any_ending || server->is_draining ? REAP_INTERVAL : GB_PULSE_INTERVAL;
    if (poll(server->watched.items, server->watched.count, (int)(timeout / GB_MILLISECOND)) < 0)
        return;

    reap_sessions(server);
    pulse_when_due(server);
    if (server->watched.items[WATCH_LISTENER].revents)
        accept_session(server);
}

static void drain(Server *server, int64_t timeout)
{
    server->is_draining = true;
    server->watched.items[WATCH_SHUTDOWN] = (struct pollfd){.fd = -1};
    server->watched.items[WATCH_LISTENER] = (struct pollfd){.fd = -1};

    int64_t deadline = clock_monotonic() + timeout;
    while (server->sessions.count > 0 && clock_monotonic() < deadline)
        serve_a_moment(server);

    for (size_t i = 0; i < server->sessions.count; i++)
        worker_session_cancel(server->sessions.items[i]);
    for (size_t i = 0; i < server->sessions.count; i++)
        worker_session_destroy(server->sessions.items[i]);
}

void server_run(const GbWorker *worker, int listener, int64_t drain_timeout)
{
    Server server = {.arena = arena_create(), .worker = worker};
    ARRAY_PUSH(server.arena, &server.watched,
               (struct pollfd){.fd = shutdown_descriptor(), .events = POLLIN});
    ARRAY_PUSH(server.arena, &server.watched, (struct pollfd){.fd = listener, .events = POLLIN});

    while (!shutdown_requested())
        serve_a_moment(&server);

    close(listener);
    drain(&server, drain_timeout);
    arena_destroy(server.arena);
}
