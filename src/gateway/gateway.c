#include "gateway/gateway.h"

#include <malloc.h>
#include <microhttpd.h>
#include <sys/resource.h>

#include "common/clock.h"
#include "common/log.h"
#include "gateway/exchange.h"
#include "gateway/grpc/server.h"
#include "gateway/kafka/sources.h"
#include "gateway/watchdog.h"

enum {
    /* Each is a PostgreSQL connection, and ingest must always find one free. */
    MAX_SQL_SESSIONS = 64,
    /* For a request's headers, and for each piece of its body. */
    CONNECTION_BUFFER_BYTES = 128 * 1024,
};

static GbGateway *gateway_create(GbArena *arena, const GbGatewayOptions *options)
{
    /* Each of malloc's heaps keeps what was freed in it, so many would far exceed the budget. */
    mallopt(M_ARENA_MAX, 2);
    /* A request takes and frees megabytes, and fresh pages would cost a tenth of its time. */
    mallopt(M_MMAP_THRESHOLD, (int)(16 * GB_MIB));
    mallopt(M_TRIM_THRESHOLD, (int)(64 * GB_MIB));

    GbGateway *gateway = ARENA_NEW(arena, GbGateway);
    gateway->limits = options->limits;
    gateway->idle_seconds = (unsigned)(options->idle_timeout / GB_SECOND);
    gateway->console = options->console;
    gateway->catalogs = catalogs_create(options->catalog);
    gateway->keys = keys_create(arena, gateway->catalogs);
    gateway->health = health_create(arena, options->catalog);

    /* A client may be idle for almost the whole timeout before it starts to send. */
    gateway->watchdog = watchdog_start(arena, 2 * options->idle_timeout);

    /* Bodies are budgeted apart from the work on them, which can then wait without deadlock. */
    size_t for_bodies = options->memory_bytes / 4;
    budget_init(&gateway->body_memory, GB_MAX(for_bodies, options->limits.request_bytes));
    budget_init(&gateway->work_memory, options->memory_bytes - for_bodies);
    budget_init(&gateway->sql_sessions, MAX_SQL_SESSIONS);
    return gateway;
}

static void gateway_destroy(GbGateway *gateway)
{
    watchdog_stop(gateway->watchdog);
    catalogs_destroy(gateway->catalogs);
    health_destroy(gateway->health);
}

/* The usual soft limit of 1,024 descriptors is below GB_MAX_CONNECTIONS. */
static void raise_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static struct MHD_Daemon *start_server(GbGateway *gateway, int listener, const GbTls *tls)
{
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, GB_MAX_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BUFFER_BYTES, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, gateway->idle_seconds, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)exchange_release, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)watchdog_follow, gateway->watchdog},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
    if (!tls)
        return MHD_start_daemon(flags, 0, NULL, NULL, exchange_advance, gateway, MHD_OPTION_ARRAY,
                                options, MHD_OPTION_END);

    return MHD_start_daemon(flags | MHD_USE_TLS, 0, NULL, NULL, exchange_advance, gateway,
                            MHD_OPTION_ARRAY, options, MHD_OPTION_HTTPS_MEM_CERT, tls->certificate,
                            MHD_OPTION_HTTPS_MEM_KEY, tls->key, MHD_OPTION_HTTPS_PRIORITIES,
                            GB_TLS_PRIORITIES, MHD_OPTION_END);
}

static void stop_server(struct MHD_Daemon *server, const GbGateway *gateway)
{
    /* This also keeps the server from shutting down a socket that the supervisor shares. */
    MHD_quiesce_daemon(server);

    int64_t deadline = clock_monotonic() + GB_DRAIN_PATIENCE;
    while (gateway->open_requests > 0 && clock_monotonic() < deadline)
        clock_sleep(10 * GB_MILLISECOND);
    MHD_stop_daemon(server);
}

bool gateway_run(const GbGatewayOptions *options, GbError *error)
{
    GbArena *arena = arena_create();
    GbGateway *gateway = gateway_create(arena, options);
    raise_descriptor_limit();

    struct MHD_Daemon *server = start_server(gateway, options->listener, options->tls);
    GbGrpcServer *grpc = NULL;
    if (server)
        grpc = grpc_server_start(arena, gateway, options->tls, options->grpc_listener, error);
    else
        error_from_errno(error, "cannot start the HTTP server");

    if (grpc) {
        log_info("serving HTTP and gRPC");
        kafka_run_sources(gateway, options->catalog);
    }
    if (server)
        stop_server(server, gateway);
    if (grpc)
        grpc_server_await(grpc);

    gateway_destroy(gateway);
    arena_destroy(arena);
    return grpc != NULL;
}
