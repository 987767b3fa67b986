#include "instance/stop.h"

#include <signal.h>
#include <unistd.h>

#include "common/clock.h"
#include "instance/presence.h"

#define SUPERVISOR_PATIENCE (2 * GB_MINUTE)
#define ORPHAN_PATIENCE (5 * GB_SECOND)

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

        presence_kill_holders(instance, role);
        if (!presence_await_exit(instance, role, ORPHAN_PATIENCE))
            return fail_to_stop(instance, role, error);
    }
    return true;
}

/* With the supervisor's own lock held, no other `up` can start roles that would look orphaned. */
static bool stop_what_is_left(const GbInstance *instance, GbError *error)
{
    if (!instance_create_folders(instance, error))
        return false;
    int claim = presence_claim(instance, GB_ROLE_SUPERVISOR, error);
    if (claim < 0)
        return error_set(error, GB_ERROR_CONFLICT, "the instance has been started again meanwhile");

    presence_announce(claim, getpid());
    bool stopped = instance_stop_orphans(instance, error);
    close(claim);
    return stopped;
}

bool instance_stop(const GbInstance *instance, GbError *error)
{
    if (presence_is_running(instance, GB_ROLE_SUPERVISOR)) {
        pid_t supervisor = presence_last_pid(instance, GB_ROLE_SUPERVISOR);
        if (supervisor > 0)
            kill(supervisor, SIGTERM);
    }

    if (!presence_await_exit(instance, GB_ROLE_SUPERVISOR, SUPERVISOR_PATIENCE))
        return fail_to_stop(instance, GB_ROLE_SUPERVISOR, error);
    return stop_what_is_left(instance, error);
}
