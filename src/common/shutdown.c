#include "common/shutdown.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/eventfd.h>

#include "common/clock.h"

static atomic_bool requested;
static int descriptor = -1;

static void on_signal(int number)
{
    (void)number;
    int saved_errno = errno;
    requested = true;
    eventfd_write(descriptor, 1);
    errno = saved_errno;
}

void shutdown_watch_signals(void)
{
    descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
}

bool shutdown_requested(void)
{
    return requested;
}

bool shutdown_wait(int64_t duration)
{
    struct pollfd watched = {.fd = descriptor, .events = POLLIN};
    poll(&watched, 1, (int)(duration / GB_MILLISECOND));
    return requested;
}

int shutdown_descriptor(void)
{
    return descriptor;
}
