#include "executor/worker.h"

#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include "common/limits.h"
#include "common/log.h"
#include "common/priority.h"
#include "common/random.h"
#include "executor/lease.h"
#include "executor/premises.h"
#include "executor/server.h"
#include "executor/warm.h"

enum {
    SECRET_SIZE = 32,

    /* How the worker's memory is shared out, in percent. Scans' own buffers take the rest. */
    DUCKDB_SHARE = 45,
    BATCHES_SHARE = 30,
    BLOBS_SHARE = 10,
    INDEXES_SHARE = 5,
};

typedef struct {
    GbArena *arena;
    const GbWorkerOptions *options;
    GbPremises premises;
    GbWorker worker;
    GbLease lease;
} Server;

static void *keep_lease(void *argument)
{
    const Server *server = argument;
    lease_keep(server->options->catalog, server->lease, &server->worker.caches);
    return NULL;
}

/* A worker on loopback that is advertised elsewhere is reached through a forwarder, so from afar.
 */
static GbLease lease_terms(const Server *server, GbAddress bound, GbListening listening)
{
    GbAddress advertised = server->options->advertise;
    GbLease lease = {
        .address = advertised.host ? advertised : bound,
        .secret = server->worker.secret,
        .uses_tls = advertised.host || listening != GB_LISTENS_ON_LOOPBACK,
        .threads = server->worker.threads,
        .cache_id = server->premises.cache_id,
    };
    if (lease.address.port == 0)
        lease.address.port = bound.port;
    if (!advertised.host && listening == GB_LISTENS_EVERYWHERE)
        lease.address.host = "";
    return lease;
}

static bool check_reachable(const GbWorkerOptions *options, GbListening listening, GbError *error)
{
    if (options->advertise.host || listening != GB_LISTENS_ON_LOOPBACK ||
        !lease_is_remote(options->catalog))
        return true;

    error_set(error, GB_ERROR_USAGE,
              "PostgreSQL is on another host, and cannot reach a worker that listens on loopback");
    return error_hint(error, "Give --listen 0.0.0.0:7481, or --advertise behind a forwarder.");
}

static bool listen_and_serve(Server *server, GbError *error)
{
    GbAddress address = server->options->listen;
    int listener = address_listen(&address, error);
    if (listener < 0)
        return false;

    GbListening listening = address_listening(listener);
    if (!check_reachable(server->options, listening, error)) {
        close(listener);
        return false;
    }

    server->lease = lease_terms(server, address, listening);
    server->worker.uses_tls = server->lease.uses_tls;
    pthread_t announcer;
    if (pthread_create(&announcer, NULL, keep_lease, server) != 0) {
        close(listener);
        return error_set(error, GB_ERROR_UNAVAILABLE, "cannot start a thread");
    }

    log_info("serving on %s%s", address_format(server->arena, address),
             server->lease.uses_tls ? " under TLS" : "");
    GbWarmer *warmer =
        warmer_start(server->arena, server->options->catalog, server->worker.caches.ranges);
    server_run(&server->worker, listener, server->options->drain_timeout);
    warmer_stop(warmer);
    pthread_join(announcer, NULL);
    return true;
}

static bool open_engine(void *context, GbError *error)
{
    Server *server = context;
    const GbWorkerOptions *options = server->options;
    size_t memory = options->memory_bytes / 100 * DUCKDB_SHARE;
    const char *spill = arena_printf(server->arena, "%s/spill", server->premises.folder);

    server->worker.engine = engine_open(server->arena, options->threads, memory, spill, error);
    return server->worker.engine != NULL;
}

static bool serve_from_store(Server *server, GbStore *store, GbError *error)
{
    const GbWorkerOptions *options = server->options;
    GbWorker *worker = &server->worker;
    size_t percent = options->memory_bytes / 100;

    const char *ranges = arena_printf(server->arena, "%s/ranges", server->premises.folder);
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
    };
    server.worker.turns = turns_create(arena, options->threads);
    bool served = premises_claim(arena, options->cache_folder, &server.premises, error);
    if (served) {
        served = serve_from_store(&server, store, error);
        close(server.premises.lock);
    }

    turns_destroy(server.worker.turns);
    arena_destroy(arena);
    store_close(store);
    return served;
}
