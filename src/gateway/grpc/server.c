#include "gateway/grpc/server.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/shutdown.h"
#include "gateway/grpc/connection.h"

#define PAUSE (10 * GB_MILLISECOND)

struct GbGrpcServer {
    GbGateway *gateway;
    const GbTls *tls;
    int listener;
    pthread_t acceptor;
    atomic_size_t connection_count;
};

typedef struct {
    GbArena *arena;
    GbGrpcServer *server;
    int socket;
} Client;

static void *serve_client(void *argument)
{
    Client client = *(Client *)argument;
    arena_destroy(client.arena);
    connection_serve(client.server->gateway, client.server->tls, client.socket);
    client.server->connection_count--;
    return NULL;
}

static void start_client(GbGrpcServer *server, int socket)
{
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    GbArena *arena = arena_create();
    Client *client = ARENA_NEW(arena, Client);
    *client = (Client){arena, server, socket};

    pthread_t thread;
    if (server->connection_count++ < GB_MAX_CONNECTIONS &&
        pthread_create(&thread, NULL, serve_client, client) == 0) {
        pthread_detach(thread);
        return;
    }

    server->connection_count--;
    arena_destroy(arena);
    close(socket);
}

static void *accept_clients(void *argument)
{
    GbGrpcServer *server = argument;
    struct pollfd watched[] = {
        {.fd = server->listener, .events = POLLIN},
        {.fd = shutdown_descriptor(), .events = POLLIN},
    };

    while (poll(watched, COUNT_OF(watched), -1) < 0 || !watched[1].revents) {
        int socket = accept4(server->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket >= 0)
            start_client(server, socket);
        else if (errno != EAGAIN)
            clock_sleep(PAUSE); /* out of descriptors, the listener stays readable */
    }
    return NULL;
}

GbGrpcServer *grpc_server_start(GbArena *arena, GbGateway *gateway, const GbTls *tls, int listener,
                                GbError *error)
{
    GbGrpcServer *server = ARENA_NEW(arena, GbGrpcServer);
    *server = (GbGrpcServer){.gateway = gateway, .tls = tls, .listener = listener};
    fcntl(listener, F_SETFL, O_NONBLOCK);

    errno = pthread_create(&server->acceptor, NULL, accept_clients, server);
    if (errno == 0)
        return server;
    error_from_errno(error, "cannot start the gRPC server");
    return NULL;
}

void grpc_server_await(GbGrpcServer *server)
{
    pthread_join(server->acceptor, NULL);
    while (server->connection_count > 0)
        clock_sleep(PAUSE);
}
