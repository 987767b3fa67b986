/* TCP addresses as people type them, and listening on one. */
#pragma once

#include <stdint.h>

#include "common/arena.h"
#include "common/error.h"

typedef struct {
    const char *host;
    uint16_t port;
} GbAddress;

/* HOST:PORT or [IPV6]:PORT. A port alone means loopback. */
bool address_parse(GbArena *arena, const char *text, GbAddress *address, GbError *error);

const char *address_format(GbArena *arena, GbAddress address);

/* Returns a listening socket, or -1. Port 0 is replaced by the one that was picked. */
int address_listen(GbAddress *address, GbError *error);

/*
 * Returns a socket that keeps the kernel from handing out the port, or -1. A server that asks for
 * that very port still gets it.
 */
int address_reserve(GbAddress address);

typedef enum {
    GB_LISTENS_ON_LOOPBACK,
    GB_LISTENS_ON_ONE_ADDRESS,
    GB_LISTENS_EVERYWHERE,
} GbListening;

GbListening address_listening(int listener);

/* Whether the other end of a connected socket is on this host. */
bool address_peer_is_local(int connected);

/* Whether something accepts a connection there within a second. */
bool address_accepts(GbAddress address);
