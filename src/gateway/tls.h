/* The gateway's certificate. TLS is by GnuTLS on every port, as libmicrohttpd is built on that. */
#pragma once

#include <gnutls/gnutls.h>

#include "common/arena.h"
#include "common/error.h"

#define GB_TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

typedef struct {
    const char *certificate; /* PEM: the server's own, then any intermediates */
    const char *key;         /* PEM */
    gnutls_certificate_credentials_t credentials;
} GbTls;

/* Checks that the two belong together. */
GbTls *tls_create(GbArena *arena, const char *certificate, const char *key, GbError *error);

/* Accepts NULL. */
void tls_destroy(GbTls *tls);
