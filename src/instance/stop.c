#include "instance/stop.h"

#include <signal.h>

#include "common/clock.h"
#include "instance/presence.h"

#define SUPERVISOR_PATIENCE (2 * GB_MINUTE)
#define ORPHAN_PATIENCE (5 * GB_SECOND)

static bool signal_and_wait(const GbInstance *instance, GbRole role, int signal, int64_t patience)
{
    pid_t pid = presence_last_pid(instance, role);
    if (pid > 0 && presence_is_running(instance, role))
        kill(pid, signal);
    return presence_await_exit(instance, role, patience);
}

static bool fail_to_stop(const GbInstance *instance, GbRole role, GbError *error)
{
    error_set(error, GB_ERROR_UNAVAILABLE, "the %s (process %d, or a child of it) will not stop",
              instance_role_name(role), presence_last_pid(instance, role));
    return error_hint(error, "See %s/logs/%s.log.", instance->folder, instance_role_name(role));
}

bool instance_stop_orphans(const GbInstance *instance, GbError *error)
{
    for (GbRole role = GB_ROLE_COUNT - 1; role > GB_ROLE_SUPERVISOR; role--) {
        /* The supervisor's death has already asked it to stop. */
        if (presence_await_exit(instance, role, ORPHAN_PATIENCE))
            continue;

        int signal = role == GB_ROLE_POSTGRES ? SIGQUIT : SIGKILL;
        if (!signal_and_wait(instance, role, signal, 2 * ORPHAN_PATIENCE))
            return fail_to_stop(instance, role, error);
    }
    return true;
}

bool instance_stop(const GbInstance *instance, GbError *error)
{
    if (!signal_and_wait(instance, GB_ROLE_SUPERVISOR, SIGTERM, SUPERVISOR_PATIENCE))
        return fail_to_stop(instance, GB_ROLE_SUPERVISOR, error);
    return instance_stop_orphans(instance, error);
}
