#include "query/wire.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include <openssl/err.h>
#include <openssl/ssl.h>

#define KEY_NAME "gobble worker"
#define CLOSED "the connection was closed"

static SSL_CTX *context;

static unsigned give_key(SSL *tls, const char *name, unsigned char *key, unsigned room)
{
    (void)name;
    const GbWire *wire = SSL_get_app_data(tls);
    if (room < GB_SHA256_SIZE)
        return 0;

    memcpy(key, wire->key.bytes, GB_SHA256_SIZE);
    return GB_SHA256_SIZE;
}

static unsigned offer_key(SSL *tls, const char *hint, char *name, unsigned name_room,
                          unsigned char *key, unsigned room)
{
    snprintf(name, name_room, KEY_NAME);
    return give_key(tls, hint, key, room);
}

static void create_context(void)
{
    context = SSL_CTX_new(TLS_method());
    if (!context)
        return;

    SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION);
    /* A key that is given in this way goes with SHA-256. */
    SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256");
    SSL_CTX_set_psk_client_callback(context, offer_key);
    SSL_CTX_set_psk_server_callback(context, give_key);
    SSL_CTX_set_num_tickets(context, 0);
    SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE);
}

void wire_encrypt(GbWire *wire, const char *secret, bool is_worker)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_context);

    wire->key = hash_sign(bytes_of(secret), bytes_of(KEY_NAME));
    wire->tls = context ? SSL_new(context) : NULL;
    if (!wire->tls || !SSL_set_fd(wire->tls, wire->socket))
        arena_exhausted(sizeof(*wire));

    SSL_set_app_data(wire->tls, wire);
    if (is_worker) {
        SSL_set_accept_state(wire->tls);
        return;
    }

    /* No authority is trusted, so a peer that offers a certificate in place of the key fails. */
    SSL_set_verify(wire->tls, SSL_VERIFY_PEER, NULL);
    SSL_set_connect_state(wire->tls);
}

static GbWireStatus broken(GbWire *wire, const char *fault)
{
    wire->fault = fault ? fault : CLOSED;
    return GB_WIRE_BROKEN;
}

static GbWireStatus tls_outcome(GbWire *wire, int result, size_t *moved)
{
    if (result > 0) {
        *moved += (size_t)result;
        return GB_WIRE_MOVED;
    }

    int cause = SSL_get_error(wire->tls, result);
    if (cause == SSL_ERROR_WANT_READ)
        return GB_WIRE_AWAITS_READING;
    if (cause == SSL_ERROR_WANT_WRITE)
        return GB_WIRE_AWAITS_WRITING;

    /* A backend's connection to its client shares this thread's queue of errors. */
    const char *fault = ERR_reason_error_string(ERR_get_error());
    ERR_clear_error();
    return broken(wire, fault);
}

static GbWireStatus plain_outcome(GbWire *wire, ssize_t result, GbWireStatus waiting, size_t *moved)
{
    if (result > 0) {
        *moved += (size_t)result;
        return GB_WIRE_MOVED;
    }
    if (result == 0)
        return broken(wire, CLOSED);
    return errno == EAGAIN || errno == EINTR ? waiting : broken(wire, strerror(errno));
}

GbWireStatus wire_send(GbWire *wire, GbBytes bytes, size_t *moved)
{
    if (!wire->tls) {
        return plain_outcome(wire, send(wire->socket, bytes.data, bytes.length, MSG_NOSIGNAL),
                             GB_WIRE_AWAITS_WRITING, moved);
    }
    ERR_clear_error();
    int size = (int)GB_MIN(bytes.length, INT32_MAX);
    return tls_outcome(wire, SSL_write(wire->tls, bytes.data, size), moved);
}

GbWireStatus wire_receive(GbWire *wire, char *into, size_t room, size_t *moved)
{
    if (!wire->tls)
        return plain_outcome(wire, recv(wire->socket, into, room, 0), GB_WIRE_AWAITS_READING,
                             moved);

    ERR_clear_error();
    return tls_outcome(wire, SSL_read(wire->tls, into, (int)GB_MIN(room, INT32_MAX)), moved);
}

void wire_close(GbWire *wire)
{
    SSL_free(wire->tls);
    close(wire->socket);
    *wire = (GbWire){.socket = -1};
}
