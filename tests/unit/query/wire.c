#include "../unit.h"

#include <sys/socket.h>

#include "query/wire.h"

enum {
    /* Far more than a handshake takes. */
    ROUNDS = 20,
};

/* Whether a task's bytes get from a backend to a worker. A NULL secret is no TLS. */
static bool gets_through(const char *backend_secret, const char *worker_secret)
{
    int sockets[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, sockets), 0);
    GbWire backend = {.socket = sockets[0]};
    GbWire worker = {.socket = sockets[1]};
    if (backend_secret)
        wire_encrypt(&backend, backend_secret, false);
    wire_encrypt(&worker, worker_secret, true);

    GbBytes task = bytes_of("a task for the worker");
    char arrived[64];
    size_t sent = 0;
    size_t received = 0;
    GbWireStatus status = GB_WIRE_AWAITS_READING;
    for (int i = 0; i < ROUNDS && status == GB_WIRE_AWAITS_READING; i++) {
        if (sent == 0)
            wire_send(&backend, task, &sent);
        status = wire_receive(&worker, arrived, sizeof(arrived), &received);
    }

    wire_close(&backend);
    wire_close(&worker);
    assert_true(status == GB_WIRE_MOVED || status == GB_WIRE_BROKEN);
    return bytes_equal((GbBytes){arrived, received}, task);
}

static void the_same_secret_gets_through(void **state)
{
    (void)state;
    assert_true(gets_through("secret", "secret"));
}

static void another_secret_is_refused(void **state)
{
    (void)state;
    assert_false(gets_through("secrex", "secret"));
}

static void a_peer_without_tls_is_refused(void **state)
{
    (void)state;
    assert_false(gets_through(NULL, "secret"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(the_same_secret_gets_through),
        UNIT_TEST(another_secret_is_refused),
        UNIT_TEST(a_peer_without_tls_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
