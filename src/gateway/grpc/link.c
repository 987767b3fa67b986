#include "gateway/grpc/link.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/shutdown.h"

/* False if the deadline comes first, or a shutdown: a client that stalls is not waited for. */
static bool await(const GbGrpcLink *link, short events, int64_t deadline)
{
    int64_t left = deadline - clock_monotonic();
    struct pollfd watched[] = {
        {.fd = link->socket, .events = events},
        {.fd = shutdown_descriptor(), .events = POLLIN},
    };
    return left > 0 && poll(watched, COUNT_OF(watched), (int)(left / GB_MILLISECOND)) > 0 &&
           watched[0].revents;
}

bool grpc_link_open(GbGrpcLink *link, int socket, const GbTls *tls, int64_t deadline)
{
    *link = (GbGrpcLink){.socket = socket};
    if (!tls)
        return true;

    static const gnutls_datum_t http2 = {(unsigned char *)"h2", 2};
    if (gnutls_init(&link->session, GNUTLS_SERVER | GNUTLS_NONBLOCK | GNUTLS_NO_SIGNAL) < 0 ||
        gnutls_priority_set_direct(link->session, GB_TLS_PRIORITIES, NULL) < 0 ||
        gnutls_credentials_set(link->session, GNUTLS_CRD_CERTIFICATE, tls->credentials) < 0 ||
        gnutls_alpn_set_protocols(link->session, &http2, 1, GNUTLS_ALPN_MANDATORY) < 0)
        return false;
    gnutls_transport_set_int(link->session, socket);

    int status;
    while ((status = gnutls_handshake(link->session)) < 0 && !gnutls_error_is_fatal(status)) {
        if (!await(link, gnutls_record_get_direction(link->session) ? POLLOUT : POLLIN, deadline))
            return false;
    }
    if (status < 0)
        gnutls_alert_send_appropriate(link->session, status);
    return status >= 0;
}

void grpc_link_close(GbGrpcLink *link)
{
    if (link->session) {
        gnutls_bye(link->session, GNUTLS_SHUT_WR);
        gnutls_deinit(link->session);
    }
    close(link->socket);
}

bool grpc_link_has_input(const GbGrpcLink *link)
{
    return link->session && gnutls_record_check_pending(link->session) > 0;
}

static bool is_passing(const GbGrpcLink *link, ssize_t result)
{
    if (link->session)
        return result == GNUTLS_E_AGAIN || result == GNUTLS_E_INTERRUPTED;
    return result < 0 && (errno == EAGAIN || errno == EINTR);
}

bool grpc_link_read(GbGrpcLink *link, char *room, size_t size, size_t *length)
{
    ssize_t result = link->session ? gnutls_record_recv(link->session, room, size)
                                   : recv(link->socket, room, size, 0);
    *length = result > 0 ? (size_t)result : 0;
    return result > 0 || is_passing(link, result);
}

bool grpc_link_write(GbGrpcLink *link, GbBytes bytes, int64_t deadline)
{
    while (bytes.length > 0) {
        ssize_t result = link->session ? gnutls_record_send(link->session, bytes.data, bytes.length)
                                       : send(link->socket, bytes.data, bytes.length, MSG_NOSIGNAL);
        if (result > 0)
            bytes = (GbBytes){bytes.data + result, bytes.length - (size_t)result};
        else if (!is_passing(link, result) || !await(link, POLLOUT, deadline))
            return false;
    }
    return true;
}
