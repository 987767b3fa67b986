#include "common/address.h"

#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/quantity.h"

typedef union {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
} SocketAddress;

bool address_parse(GbArena *arena, const char *text, GbAddress *address, GbError *error)
{
    const char *colon = strrchr(text, ':');
    uint64_t port;
    if (!quantity_parse_count(colon ? colon + 1 : text, &port, error) || port > UINT16_MAX) {
        error_set(error, GB_ERROR_USAGE, "\"%s\" is not an address", text);
        return error_hint(error, "Write it like 127.0.0.1:7480 or [::1]:7480.");
    }

    GbBytes host = {text, colon ? (size_t)(colon - text) : 0};
    if (host.length >= 2 && text[0] == '[' && text[host.length - 1] == ']')
        host = (GbBytes){text + 1, host.length - 2};

    address->host = host.length ? arena_copy(arena, host).data : "127.0.0.1";
    address->port = (uint16_t)port;
    return true;
}

const char *address_format(GbArena *arena, GbAddress address)
{
    if (strchr(address.host, ':'))
        return arena_printf(arena, "[%s]:%d", address.host, address.port);
    return arena_printf(arena, "%s:%d", address.host, address.port);
}

static bool bind_shared(int descriptor, const struct addrinfo *place)
{
    int on = 1;
    return setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) == 0 &&
           bind(descriptor, place->ai_addr, place->ai_addrlen) == 0;
}

static bool bind_and_listen(int listener, const struct addrinfo *place, uint16_t *port)
{
    SocketAddress bound = {.six = {0}};
    socklen_t size = sizeof(bound);

    if (!bind_shared(listener, place) || listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, &bound.any, &size) != 0)
        return false;

    *port = ntohs(place->ai_family == AF_INET6 ? bound.six.sin6_port : bound.four.sin_port);
    return true;
}

/* Returns getaddrinfo's code. */
static int resolve(GbAddress address, struct addrinfo **place)
{
    char port[8];
    snprintf(port, sizeof(port), "%d", address.port);
    return getaddrinfo(address.host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, place);
}

int address_listen(GbAddress *address, GbError *error)
{
    struct addrinfo *place;
    int code = resolve(*address, &place);
    if (code != 0) {
        error_set(error, GB_ERROR_INVALID, "cannot listen on %s: %s", address->host,
                  gai_strerror(code));
        return -1;
    }

    int listener = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 || !bind_and_listen(listener, place, &address->port)) {
        error_from_errno(error, "cannot listen on port %d of %s", address->port, address->host);
        if (listener >= 0)
            close(listener);
        listener = -1;
    }
    freeaddrinfo(place);
    return listener;
}

int address_reserve(GbAddress address)
{
    struct addrinfo *place;
    if (resolve(address, &place) != 0)
        return -1;

    int holder = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (holder >= 0 && !bind_shared(holder, place)) {
        close(holder);
        holder = -1;
    }
    freeaddrinfo(place);
    return holder;
}

static bool is_loopback(const SocketAddress *address)
{
    if (address->any.sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&address->six.sin6_addr);
    return ntohl(address->four.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

GbListening address_listening(int listener)
{
    SocketAddress bound = {.six = {0}};
    socklen_t size = sizeof(bound);
    getsockname(listener, &bound.any, &size);

    bool is_six = bound.any.sa_family == AF_INET6;
    uint32_t four = ntohl(bound.four.sin_addr.s_addr);
    if (is_loopback(&bound))
        return GB_LISTENS_ON_LOOPBACK;
    if (is_six ? IN6_IS_ADDR_UNSPECIFIED(&bound.six.sin6_addr) : four == INADDR_ANY)
        return GB_LISTENS_EVERYWHERE;
    return GB_LISTENS_ON_ONE_ADDRESS;
}

bool address_peer_is_local(int connected)
{
    SocketAddress own = {.six = {0}};
    SocketAddress peer = {.six = {0}};
    getsockname(connected, &own.any, &(socklen_t){sizeof(own)});
    getpeername(connected, &peer.any, &(socklen_t){sizeof(peer)});

    /* A host calls any other address of its own from that same address. */
    if (peer.any.sa_family == AF_INET6)
        return IN6_ARE_ADDR_EQUAL(&own.six.sin6_addr, &peer.six.sin6_addr);
    return peer.any.sa_family != AF_INET || is_loopback(&peer) ||
           own.four.sin_addr.s_addr == peer.four.sin_addr.s_addr;
}

bool address_accepts(GbAddress address)
{
    struct addrinfo *place;
    if (resolve(address, &place) != 0)
        return false;

    bool accepts = false;
    int probe = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (probe >= 0) {
        struct timeval patience = {.tv_sec = 1};
        setsockopt(probe, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
        accepts = connect(probe, place->ai_addr, place->ai_addrlen) == 0;
        close(probe);
    }
    freeaddrinfo(place);
    return accepts;
}
