/* A client's socket, plain or under TLS. Deadlines are by clock_monotonic. */
#pragma once

#include "gateway/tls.h"

typedef struct {
    int socket;               /* not blocking */
    gnutls_session_t session; /* or NULL */
} GbLink;

/* Takes over the socket, and shakes hands unless `tls` is NULL. Close it even if this fails. */
bool link_open(GbLink *link, int socket, const GbTls *tls, int64_t deadline);
void link_close(GbLink *link);

/* Whether a read would give bytes that poll() does not show. */
bool link_has_input(const GbLink *link);

/* Never waits, so *length may be 0. False once the link has ended. */
bool link_read(GbLink *link, char *room, size_t size, size_t *length);

bool link_write(GbLink *link, GbBytes bytes, int64_t deadline);
