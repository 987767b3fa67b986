#include "postgres/scan/link.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <common/ip.h>
#include <miscadmin.h>
#include <storage/fd.h>
#include <storage/latch.h>
#include <utils/memutils.h>
#include <utils/wait_event.h>

#include "common/clock.h"

enum {
    MAX_IDLE_LINKS = 4,
    /* With these, a worker whose host has vanished is noticed in about half a minute. */
    KEEPALIVE_IDLE_SECONDS = 10,
    KEEPALIVE_INTERVAL_SECONDS = 2,
};

#define CONNECT_TIMEOUT (2 * GB_SECOND)
#define NO_DEADLINE PG_INT64_MAX

struct GbLink {
    pgsocket socket;
    char name[NI_MAXHOST + NI_MAXSERV];
    char secret[FLEXIBLE_ARRAY_MEMBER];
};

static GbLink *idle_links[MAX_IDLE_LINKS];
static int idle_count;

/* False at the deadline. */
static bool wait_for(pgsocket socket, int socket_events, int64 deadline)
{
    static uint32 wait_event;
    if (wait_event == 0)
        wait_event = WaitEventExtensionNew("GobbleWorker");

    for (int64 now = clock_monotonic(); now < deadline; now = clock_monotonic()) {
        long milliseconds = (Min(deadline - now, GB_HOUR) / GB_MILLISECOND) + 1;
        int events = WL_LATCH_SET | WL_EXIT_ON_PM_DEATH | WL_TIMEOUT | socket_events;
        int ready = WaitLatchOrSocket(MyLatch, events, socket, milliseconds, wait_event);
        if (ready & WL_LATCH_SET)
            ResetLatch(MyLatch);
        CHECK_FOR_INTERRUPTS();
        if (ready & socket_events)
            return true;
    }
    return false;
}

void link_pause(int64 duration)
{
    wait_for(PGINVALID_SOCKET, 0, clock_monotonic() + duration);
}

static bool fail(const GbLink *link, const char *cause, GbError *error)
{
    return error_set(error, GB_ERROR_UNAVAILABLE, "worker %s: %s", link->name, cause);
}

static void close_socket(GbLink *link)
{
    if (link->socket == PGINVALID_SOCKET)
        return;

    close(link->socket);
    link->socket = PGINVALID_SOCKET;
    ReleaseExternalFD();
}

static void set_option(const GbLink *link, int level, int option, int value)
{
    (void)setsockopt(link->socket, level, option, &value, sizeof(value));
}

static bool connect_to(GbLink *link, const SockAddr *address, GbError *error)
{
    close_socket(link);
    if (!AcquireExternalFD())
        return fail(link, "this backend has too many files open", error);

    link->socket = socket(address->addr.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (link->socket == PGINVALID_SOCKET) {
        ReleaseExternalFD();
        return fail(link, strerror(errno), error);
    }
    set_option(link, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(link, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(link, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_IDLE_SECONDS);
    set_option(link, IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_INTERVAL_SECONDS);

    if (connect(link->socket, (const struct sockaddr *)&address->addr, address->salen) != 0 &&
        errno != EINPROGRESS && errno != EINTR)
        return fail(link, strerror(errno), error);
    if (!wait_for(link->socket, WL_SOCKET_CONNECTED, clock_monotonic() + CONNECT_TIMEOUT))
        return fail(link, "connecting timed out", error);

    int outcome = 0;
    socklen_t size = sizeof(outcome);
    if (getsockopt(link->socket, SOL_SOCKET, SO_ERROR, &outcome, &size) != 0)
        outcome = errno;
    return outcome == 0 || fail(link, strerror(outcome), error);
}

static bool connect_to_worker(GbArena *arena, const GbWorkerAddress *worker, GbLink *link,
                              GbError *error)
{
    struct addrinfo *found = NULL;
    const struct addrinfo hints = {.ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM};
    int status =
        pg_getaddrinfo_all(worker->host, arena_printf(arena, "%d", worker->port), &hints, &found);
    if (status != 0)
        return fail(link, gai_strerror(status), error);

    /* They are copied, as an interrupt would leave the resolver's list unfreed. */
    GB_ARRAY(SockAddr) addresses = {0};
    for (const struct addrinfo *next = found; next; next = next->ai_next) {
        SockAddr address = {.salen = next->ai_addrlen};
        memcpy(&address.addr, next->ai_addr, next->ai_addrlen);
        ARRAY_PUSH(arena, &addresses, address);
    }
    pg_freeaddrinfo_all(hints.ai_family, found);

    for (size_t i = 0; i < addresses.count; i++) {
        if (connect_to(link, &addresses.items[i], error))
            return true;
    }
    return false;
}

static GbLink *create_link(const GbWorkerAddress *worker)
{
    size_t secret_size = strlen(worker->secret) + 1;
    GbLink *link = MemoryContextAlloc(TopMemoryContext, offsetof(GbLink, secret) + secret_size);
    link->socket = PGINVALID_SOCKET;
    (void)snprintf(link->name, sizeof(link->name), "%s:%d", worker->host, worker->port);
    memcpy(link->secret, worker->secret, secret_size);
    return link;
}

bool link_acquire(GbArena *arena, const GbDataset *dataset, GbLink **link, GbError *error)
{
    if (idle_count > 0) {
        *link = idle_links[--idle_count];
        return true;
    }

    error_set(error, GB_ERROR_UNAVAILABLE, "no worker is running");
    GbWorkerAddresses workers = dataset_workers(arena, dataset);
    for (size_t i = 0; i < workers.count; i++) {
        /* Backends start at different workers, to spread their load. */
        const GbWorkerAddress *worker = &workers.items[(i + MyProcPid) % workers.count];
        *link = create_link(worker);
        if (connect_to_worker(arena, worker, *link, error))
            return true;
        link_close(link);
    }
    return false;
}

void link_keep(GbLink **link)
{
    if (*link && idle_count < MAX_IDLE_LINKS) {
        idle_links[idle_count++] = *link;
        *link = NULL;
    }
    link_close(link);
}

void link_close(GbLink **link)
{
    if (!*link)
        return;

    close_socket(*link);
    pfree(*link);
    *link = NULL;
}

void link_close_idle(void)
{
    while (idle_count > 0)
        link_close(&idle_links[--idle_count]);
}

const char *link_secret(const GbLink *link)
{
    return link->secret;
}

static bool would_block(void)
{
    return errno == EAGAIN || errno == EINTR;
}

bool link_send(GbLink *link, GbBytes bytes, GbError *error)
{
    for (size_t done = 0; done < bytes.length;) {
        ssize_t sent = send(link->socket, bytes.data + done, bytes.length - done, MSG_NOSIGNAL);
        if (sent >= 0)
            done += sent;
        else if (would_block())
            wait_for(link->socket, WL_SOCKET_WRITEABLE, NO_DEADLINE);
        else
            return fail(link, strerror(errno), error);
    }
    return true;
}

bool link_receive(GbLink *link, GbBuffer *input, size_t room, bool may_wait, GbError *error)
{
    char *space = buffer_reserve(input, room);
    for (;;) {
        ssize_t received = recv(link->socket, space, input->capacity - input->length, 0);
        if (received > 0) {
            input->length += received;
            return true;
        }
        if (received == 0)
            return fail(link, "the connection was closed", error);
        if (!would_block() || !may_wait)
            return fail(link, strerror(errno), error);
        wait_for(link->socket, WL_SOCKET_READABLE, NO_DEADLINE);
    }
}
