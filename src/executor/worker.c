#include "executor/worker.h"

#include <malloc.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/address.h"
#include "common/limits.h"
#include "common/log.h"
#include "common/priority.h"
#include "common/random.h"
#include "common/shutdown.h"
#include "executor/lease.h"
#include "executor/warm.h"

enum {
    SECRET_SIZE = 32,
    REAP_INTERVAL_MS = 20,

    /* How the worker's memory is shared out, in percent. Scans' own buffers take the rest. */
    DUCKDB_SHARE = 45,
    BATCHES_SHARE = 30,
    BLOBS_SHARE = 10,
    INDEXES_SHARE = 5,
};

/* The places of what is polled: these two, then each session's socket. */
enum {
    WATCH_SHUTDOWN,
    WATCH_LISTENER,
    WATCH_FIRST_SESSION,
};

typedef struct {
    GbArena *arena;
    const GbWorkerOptions *options;
    GbWorker worker;
    GbAddress address;
    GB_ARRAY(struct pollfd) watched;
    GB_ARRAY(GbSession *) sessions;
} Server;

static void *keep_lease(void *argument)
{
    const Server *server = argument;
    lease_keep(server->options->catalog, server->address, &server->worker);
    return NULL;
}

static void accept_session(Server *server)
{
    int socket = accept4(server->watched.items[WATCH_LISTENER].fd, NULL, NULL, SOCK_CLOEXEC);
    if (socket < 0) {
        /* Out of descriptors, most likely: the listener stays readable, so do not spin on it. */
        shutdown_wait(REAP_INTERVAL_MS * GB_MILLISECOND);
        return;
    }

    const int on = 1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
    setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof(on));

    GbError error;
    GbSession *session = session_start(&server->worker, socket, &error);
    if (!session) {
        log_failure(&error, "cannot take a connection");
        return;
    }
    ARRAY_PUSH(server->arena, &server->sessions, session);
    ARRAY_PUSH(server->arena, &server->watched, (struct pollfd){.fd = socket, .events = POLLRDHUP});
}

/* Cancels sessions whose backend hung up, and frees ended ones. Returns whether any is ending. */
static bool tend_sessions(Server *server)
{
    struct pollfd *sockets = server->watched.items + WATCH_FIRST_SESSION;
    bool any_ending = false;

    for (size_t i = server->sessions.count; i-- > 0;) {
        GbSession *session = server->sessions.items[i];
        if (sockets[i].revents) {
            session_cancel(session);
            sockets[i] = (struct pollfd){.fd = -1};
        }

        if (session_has_ended(session)) {
            session_destroy(session);
            server->sessions.items[i] = server->sessions.items[--server->sessions.count];
            sockets[i] = server->watched.items[--server->watched.count];
        } else if (sockets[i].fd < 0) {
            any_ending = true;
        }
    }
    return any_ending;
}

static void serve_until_shutdown(Server *server, int listener)
{
    ARRAY_PUSH(server->arena, &server->watched,
               (struct pollfd){.fd = shutdown_descriptor(), .events = POLLIN});
    ARRAY_PUSH(server->arena, &server->watched, (struct pollfd){.fd = listener, .events = POLLIN});

    bool any_ending = false;
    while (!shutdown_requested()) {
        int timeout = any_ending ? REAP_INTERVAL_MS : -1;
        if (poll(server->watched.items, server->watched.count, timeout) < 0)
            continue;

        any_ending = tend_sessions(server);
        if (server->watched.items[WATCH_LISTENER].revents)
            accept_session(server);
    }

    for (size_t i = 0; i < server->sessions.count; i++)
        session_cancel(server->sessions.items[i]);
    for (size_t i = 0; i < server->sessions.count; i++)
        session_destroy(server->sessions.items[i]);
}

static bool listen_and_serve(Server *server, GbError *error)
{
    int listener = address_listen(&server->address, error);
    if (listener < 0)
        return false;

    pthread_t announcer;
    if (pthread_create(&announcer, NULL, keep_lease, server) != 0) {
        close(listener);
        return error_set(error, GB_ERROR_UNAVAILABLE, "cannot start a thread");
    }

    log_info("serving on %s", address_format(server->arena, server->address));
    GbWarmer *warmer =
        warmer_start(server->arena, server->options->catalog, server->worker.caches.ranges);
    serve_until_shutdown(server, listener);
    close(listener);
    warmer_stop(warmer);
    pthread_join(announcer, NULL);
    return true;
}

static bool open_engine(void *context, GbError *error)
{
    Server *server = context;
    const GbWorkerOptions *options = server->options;
    size_t memory = options->memory_bytes / 100 * DUCKDB_SHARE;
    const char *spill = arena_printf(server->arena, "%s/spill", options->cache_folder);

    server->worker.engine = engine_open(server->arena, options->threads, memory, spill, error);
    return server->worker.engine != NULL;
}

static bool serve_from_store(Server *server, GbStore *store, GbError *error)
{
    const GbWorkerOptions *options = server->options;
    GbWorker *worker = &server->worker;
    size_t percent = options->memory_bytes / 100;

    const char *ranges = arena_printf(server->arena, "%s/ranges", options->cache_folder);
    worker->caches.ranges = cache_open(store, ranges, options->cache_bytes, error);
    if (!worker->caches.ranges)
        return false;

    worker->caches.suspect = ARENA_NEW(server->arena, GbSuspect);
    worker->caches.indexes = lru_create(INDEXES_SHARE * percent);
    worker->caches.blobs = lru_create(BLOBS_SHARE * percent);
    worker->caches.batches = lru_create(BATCHES_SHARE * percent);

    /* DuckDB's own threads, which long scans keep busy, take the priority of their starter. */
    bool served = priority_run(true, open_engine, server, error) && listen_and_serve(server, error);

    if (worker->engine)
        engine_close(worker->engine);
    lru_destroy(worker->caches.batches);
    lru_destroy(worker->caches.blobs);
    lru_destroy(worker->caches.indexes);
    cache_close(worker->caches.ranges);
    return served;
}

bool worker_run(const GbWorkerOptions *options, GbError *error)
{
    /* A scan takes and frees megabytes for each block. Fresh pages would cost as much as decoding.
     */
    mallopt(M_MMAP_THRESHOLD, (int)(32 * GB_MIB));
    mallopt(M_TRIM_THRESHOLD, (int)(64 * GB_MIB));

    GbStore *store = store_open(options->store, error);
    if (!store)
        return false;

    GbArena *arena = arena_create();
    Server server = {
        .arena = arena,
        .options = options,
        .worker = {.secret = random_secret(arena, SECRET_SIZE), .threads = options->threads},
        .address = {options->host, options->port},
    };
    server.worker.turns = turns_create(arena, options->threads);
    bool served = serve_from_store(&server, store, error);

    turns_destroy(server.worker.turns);
    arena_destroy(arena);
    store_close(store);
    return served;
}
