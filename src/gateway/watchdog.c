#include "gateway/watchdog.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>
#include <sys/socket.h>

#include "common/clock.h"
#include "common/shutdown.h"
#include "gateway/route.h"

#define PATROL_INTERVAL (250 * GB_MILLISECOND)
#define NO_DEADLINE INT64_MAX

typedef struct Client {
    LIST_ENTRY(Client) link;
    GbArena *arena;
    int socket;
    int64_t allowance;
    _Atomic int64_t deadline;
} Client;

struct GbWatchdog {
    int64_t allowance;
    pthread_t thread;
    atomic_bool should_stop;
    pthread_mutex_t lock;
    LIST_HEAD(, Client) clients; /* each leaves before its socket is closed */
};

static void *patrol(void *context)
{
    GbWatchdog *watchdog = context;
    while (!watchdog->should_stop && !shutdown_wait(PATROL_INTERVAL)) {
        int64_t now = clock_monotonic();
        pthread_mutex_lock(&watchdog->lock);
        for (Client *client = LIST_FIRST(&watchdog->clients); client;
             client = LIST_NEXT(client, link)) {
            if (client->deadline < now)
                shutdown(client->socket, SHUT_RDWR);
        }
        pthread_mutex_unlock(&watchdog->lock);
    }
    return NULL;
}

GbWatchdog *watchdog_start(GbArena *arena, int64_t allowance)
{
    GbWatchdog *watchdog = ARENA_NEW(arena, GbWatchdog);
    watchdog->allowance = allowance;
    pthread_mutex_init(&watchdog->lock, NULL);
    if (pthread_create(&watchdog->thread, NULL, patrol, watchdog) != 0)
        arena_exhausted(PTHREAD_STACK_MIN);
    return watchdog;
}

void watchdog_stop(GbWatchdog *watchdog)
{
    watchdog->should_stop = true;
    pthread_join(watchdog->thread, NULL);
    pthread_mutex_destroy(&watchdog->lock);
}

static Client *add_client(GbWatchdog *watchdog, struct MHD_Connection *connection)
{
    GbArena *arena = arena_create();
    Client *client = ARENA_NEW(arena, Client);
    client->arena = arena;
    client->socket =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    client->allowance = watchdog->allowance;
    client->deadline = clock_monotonic() + client->allowance;

    pthread_mutex_lock(&watchdog->lock);
    LIST_INSERT_HEAD(&watchdog->clients, client, link);
    pthread_mutex_unlock(&watchdog->lock);
    return client;
}

static void remove_client(GbWatchdog *watchdog, Client *client)
{
    pthread_mutex_lock(&watchdog->lock);
    LIST_REMOVE(client, link);
    pthread_mutex_unlock(&watchdog->lock);
    arena_destroy(client->arena);
}

void watchdog_follow(void *watchdog, struct MHD_Connection *connection, void **state,
                     enum MHD_ConnectionNotificationCode change)
{
    if (change == MHD_CONNECTION_NOTIFY_STARTED)
        *state = add_client(watchdog, connection);
    else
        remove_client(watchdog, *state);
}

static Client *client_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void watchdog_expect(struct MHD_Connection *connection)
{
    Client *client = client_of(connection);
    client->deadline = clock_monotonic() + client->allowance;
}

void watchdog_excuse(struct MHD_Connection *connection)
{
    client_of(connection)->deadline = NO_DEADLINE;
}

/* Nothing is saved up beyond the allowance, so a fast start buys no long trickle. */
void watchdog_credit(struct MHD_Connection *connection, size_t bytes)
{
    Client *client = client_of(connection);
    int64_t earned = (int64_t)bytes * GB_SECOND / GB_SLOWEST_BYTES_A_SECOND;
    int64_t latest = clock_monotonic() + client->allowance;
    client->deadline = GB_MIN(client->deadline, latest - earned) + earned;
}
