#include <stdio.h>

#include "cli/commands.h"
#include "instance/presence.h"
#include "instance/stop.h"

static bool run(const GbInvocation *invocation, GbError *error)
{
    const GbInstance *instance = invocation->instance;
    bool was_running = presence_is_running(instance, GB_ROLE_SUPERVISOR);
    if (!was_running && !instance_check_exists(instance, error))
        return false;
    if (!instance_stop(instance, error))
        return false;

    printf("The instance in %s %s.\n", instance->folder,
           was_running ? "has stopped" : "was not running");
    return true;
}

const GbCommand down_command = {
    .name = "down",
    .summary = "Stop the instance; its data stays",
    .example = "gobble down --dir /var/lib/gobble",
    .run = run,
};
