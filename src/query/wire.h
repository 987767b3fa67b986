/*
 * Bytes between a backend and a worker, in the clear or under TLS 1.3.
 *
 * TLS is keyed by the worker's secret, which both ends have from the catalog. That proves each to
 * the other with no certificate, and an ephemeral key exchange keeps past traffic safe if it leaks.
 *
 * Calls block if the socket does. Only one thread may use a wire at a time.
 */
#pragma once

#include "common/hash.h"

typedef struct {
    int socket;
    struct ssl_st *tls; /* NULL in the clear */
    GbSha256 key;
    const char *fault; /* after GB_WIRE_BROKEN */
} GbWire;

typedef enum {
    GB_WIRE_MOVED, /* at least one byte */
    GB_WIRE_AWAITS_READING,
    GB_WIRE_AWAITS_WRITING,
    GB_WIRE_BROKEN,
} GbWireStatus;

/* The handshake is part of the first send or receive. The wire must not move afterwards. */
void wire_encrypt(GbWire *wire, const char *secret, bool is_worker);

/* Both add to *moved. A send that has to wait must be repeated with the same bytes. */
GbWireStatus wire_send(GbWire *wire, GbBytes bytes, size_t *moved);
GbWireStatus wire_receive(GbWire *wire, char *into, size_t room, size_t *moved);

void wire_close(GbWire *wire);
