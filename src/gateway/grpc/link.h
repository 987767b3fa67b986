/* A client's socket, plain or under TLS. Deadlines are by clock_monotonic. */
#pragma once

#include "gateway/tls.h"

typedef struct {
    int socket;               /* not blocking */
    gnutls_session_t session; /* or NULL */
} GbGrpcLink;

/* Takes over the socket, and shakes hands unless `tls` is NULL. Close it even if this fails. */
bool grpc_link_open(GbGrpcLink *link, int socket, const GbTls *tls, int64_t deadline);
void grpc_link_close(GbGrpcLink *link);

/* Whether a read would give bytes that poll() does not show. */
bool grpc_link_has_input(const GbGrpcLink *link);

/* Never waits, so *length may be 0. False once the link has ended. */
bool grpc_link_read(GbGrpcLink *link, char *room, size_t size, size_t *length);

bool grpc_link_write(GbGrpcLink *link, GbBytes bytes, int64_t deadline);
