#include "../unit.h"

#include <netinet/in.h>
#include <unistd.h>

#include "common/address.h"

/* As the kernel judges a port that it might hand out. */
static bool is_free(uint16_t port)
{
    struct sockaddr_in place = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int trial = socket(AF_INET, SOCK_STREAM, 0);
    assert_true(trial >= 0);
    bool was_bound = trial >= 0 && bind(trial, (struct sockaddr *)&place, sizeof(place)) == 0;
    close(trial);
    return was_bound;
}

static void a_reserved_port_goes_only_to_a_server_that_names_it(void **state)
{
    (void)state;
    GbError error;
    GbAddress address = {"127.0.0.1", 0};
    int first = address_listen(&address, &error);
    close(first);

    int reservation = address_reserve(address);
    assert_false(is_free(address.port));

    int listener = address_listen(&address, &error);
    assert_true(listener >= 0);
    close(listener);
    close(reservation);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(a_reserved_port_goes_only_to_a_server_that_names_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
