#include "postgres/scan/link.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <common/ip.h>
#include <storage/fd.h>
#include <storage/latch.h>
#include <utils/memutils.h>

#include "query/wire.h"

enum {
    /* Each holds a descriptor here, and a thread in its worker. */
    MAX_IDLE_LINKS = 64,
    MAX_IDLE_LINKS_TO_A_WORKER = 4,

    /* With these, a worker whose host has vanished is noticed in about half a minute. */
    KEEPALIVE_IDLE_SECONDS = 10,
    KEEPALIVE_INTERVAL_SECONDS = 2,
};

struct GbLink {
    GbWorkerAddress worker;
    GbWire wire;
    uint32 awaited;
    bool is_connected;
    bool is_full;
    struct addrinfo *addresses;
    const struct addrinfo *untried;
};

/* The oldest first. */
static GbLink *idle_links[MAX_IDLE_LINKS];
static int idle_count;
static int open_count;

static bool fail(const GbLink *link, const char *cause, GbError *error)
{
    return error_set(error, GB_ERROR_UNAVAILABLE, "worker %s: %s", link->worker.name, cause);
}

static void close_socket(GbLink *link)
{
    if (link->wire.socket == PGINVALID_SOCKET)
        return;

    wire_close(&link->wire);
    ReleaseExternalFD();
}

static void set_option(const GbLink *link, int level, int option, int value)
{
    (void)setsockopt(link->wire.socket, level, option, &value, sizeof(value));
}

static bool start_connecting(GbLink *link, const struct addrinfo *address, GbError *error)
{
    close_socket(link);
    if (!AcquireExternalFD())
        return fail(link, "this backend has too many files open", error);

    link->wire.socket = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (link->wire.socket == PGINVALID_SOCKET) {
        ReleaseExternalFD();
        return fail(link, strerror(errno), error);
    }
    set_option(link, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(link, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(link, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_IDLE_SECONDS);
    set_option(link, IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_INTERVAL_SECONDS);

    link->awaited = WL_SOCKET_CONNECTED;
    return connect(link->wire.socket, address->ai_addr, address->ai_addrlen) == 0 ||
           errno == EINPROGRESS || errno == EINTR || fail(link, strerror(errno), error);
}

/* Leaves the error as it is if there is none. */
static bool try_next_address(GbLink *link, GbError *error)
{
    while (link->untried) {
        const struct addrinfo *address = link->untried;
        link->untried = address->ai_next;
        if (start_connecting(link, address, error))
            return true;
    }
    return false;
}

static GbLink *open_link(const GbWorkerAddress *worker, GbError *error)
{
    GbLink *link = MemoryContextAlloc(TopMemoryContext, sizeof(GbLink));
    *link = (GbLink){.worker = *worker, .wire.socket = PGINVALID_SOCKET};
    open_count++;

    char port[sizeof("-2147483648")];
    (void)snprintf(port, sizeof(port), "%d", worker->port);
    const struct addrinfo hints = {.ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM};
    int status = pg_getaddrinfo_all(worker->host, port, &hints, &link->addresses);
    if (status != 0)
        fail(link, gai_strerror(status), error);

    link->untried = link->addresses;
    if (!try_next_address(link, error))
        link_close(&link);
    return link;
}

static GbLink *take_idle(int place)
{
    GbLink *link = idle_links[place];
    idle_count--;
    for (int i = place; i < idle_count; i++)
        idle_links[i] = idle_links[i + 1];
    return link;
}

GbLink *link_acquire(const GbWorkerAddress *worker, GbError *error)
{
    for (int i = idle_count; i-- > 0;) {
        if (!is_same_worker(&idle_links[i]->worker, worker))
            continue;

        /* One that the worker has closed would count as a lost task. */
        GbLink *link = take_idle(i);
        if (poll(&(struct pollfd){.fd = link->wire.socket, .events = POLLRDHUP}, 1, 0) == 0)
            return link;
        link_close(&link);
    }
    return open_link(worker, error);
}

void link_keep(GbLink **link)
{
    if (!*link)
        return;

    int alike = 0;
    for (int i = 0; i < idle_count; i++)
        alike += is_same_worker(&idle_links[i]->worker, &(*link)->worker);
    if (alike < MAX_IDLE_LINKS_TO_A_WORKER && idle_count < MAX_IDLE_LINKS) {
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
    pg_freeaddrinfo_all(AF_UNSPEC, (*link)->addresses);
    pfree(*link);
    *link = NULL;
    open_count--;
}

void link_close_idle(const GbWorkerAddress *worker)
{
    for (int i = idle_count; i-- > 0;) {
        if (is_same_worker(&idle_links[i]->worker, worker)) {
            GbLink *link = take_idle(i);
            link_close(&link);
        }
    }
}

int link_count_busy(void)
{
    return open_count - idle_count;
}

bool link_connect(GbLink *link, bool *is_connected, GbError *error)
{
    struct pollfd socket = {.fd = link->wire.socket, .events = POLLOUT};
    *is_connected = link->is_connected;
    if (link->is_connected || poll(&socket, 1, 0) != 1)
        return true;

    int outcome = 0;
    socklen_t size = sizeof(outcome);
    if (getsockopt(socket.fd, SOL_SOCKET, SO_ERROR, &outcome, &size) != 0)
        outcome = errno;
    if (outcome != 0)
        return fail(link, strerror(outcome), error) || try_next_address(link, error);

    if (link->worker.uses_tls)
        wire_encrypt(&link->wire, link->worker.secret, false);
    link->is_connected = true;
    *is_connected = true;
    return true;
}

static bool note_status(GbLink *link, GbWireStatus status, GbError *error)
{
    link->awaited = status == GB_WIRE_AWAITS_WRITING ? WL_SOCKET_WRITEABLE : WL_SOCKET_READABLE;
    return status != GB_WIRE_BROKEN || fail(link, link->wire.fault, error);
}

bool link_send(GbLink *link, GbBytes bytes, size_t *sent, GbError *error)
{
    GbWireStatus status = wire_send(&link->wire, bytes, sent);
    link->is_full = status == GB_WIRE_AWAITS_WRITING;
    return note_status(link, status, error);
}

bool link_is_full(const GbLink *link)
{
    return link->is_full;
}

bool link_receive(GbLink *link, GbBuffer *input, size_t room, GbError *error)
{
    char *space = buffer_reserve(input, room);
    GbWireStatus status =
        wire_receive(&link->wire, space, input->capacity - input->length, &input->length);
    return note_status(link, status, error);
}

pgsocket link_socket(const GbLink *link)
{
    return link->wire.socket;
}

uint32 link_awaited(const GbLink *link)
{
    return link->awaited | (link->is_full ? WL_SOCKET_WRITEABLE : 0);
}
