#include <stdio.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/commands/console.h"
#include "common/clock.h"
#include "instance/endpoints.h"
#include "instance/presence.h"
#include "instance/supervisor.h"

#define HEALTH_PATIENCE GB_MINUTE
#define HEALTH_POLL (50 * GB_MILLISECOND)

static void print_ready(const GbInstance *instance, void *context)
{
    const GbInvocation *invocation = context;
    GbError unreadable;
    const char *url = endpoints_url(instance, &unreadable);
    const char *grpc_url = endpoints_grpc_url(instance, &unreadable);
    const char *server = endpoints_server_address(instance, &unreadable);
    const char *folder = invocation_option(invocation, "dir");
    /* The link holds a key, which must not end up in a service's log. */
    const char *link = isatty(STDOUT_FILENO) ? console_link(invocation, &unreadable) : NULL;

    printf("PolyGobble is running in %s\n", instance->folder);
    if (link)
        printf("  Console     %s\n", link);
    else
        printf("  Console     %s/ (`gobble console` prints a link that signs in)\n",
               url ? url : "");
    printf("  HTTP        %s\n", url ? url : "");
    printf("  gRPC        %s\n", grpc_url ? grpc_url : "");
    printf("  PostgreSQL  %s\n", server ? server : "");
    printf("  Store       %s\n", instance_store(instance));
    printf("For psql and curl, run: eval \"$(gobble env%s)\"\n",
           folder ? arena_printf(instance->arena, " --dir '%s'", folder) : "");
    fflush(stdout);
}

/* A flag must not seem to take effect when it cannot. */
static bool check_settings_unchanged(const GbInstance *instance, GbError *error)
{
    const GbInstance *running = instance_open(instance->arena, instance->folder, error);
    if (!running)
        return false;

    for (GbSetting setting = 0; setting < GB_SETTING_COUNT; setting++) {
        const char *wanted = settings_text(&instance->settings, setting);
        const char *present = settings_text(&running->settings, setting);
        if (instance->settings.given[setting] && (!present || strcmp(wanted, present) != 0)) {
            error_set(error, GB_ERROR_INVALID, "the instance is already running with another --%s",
                      setting_table[setting].name);
            return error_hint(error, "Stop it first with `gobble down`.");
        }
    }
    return true;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const GbInstance *instance = invocation->instance;
    bool detach = invocation_option(invocation, "detach");
    int64_t deadline = clock_monotonic() + HEALTH_PATIENCE;

    /* Another supervisor may be starting, running or on its way out. */
    for (;;) {
        if (!presence_is_running(instance, GB_ROLE_SUPERVISOR)) {
            if (!detach && supervisor_run(instance, print_ready, (void *)invocation, error))
                return true;
            if (detach && supervisor_detach(instance, error))
                break;
            if (error->kind != GB_ERROR_CONFLICT)
                return false;
        } else if (endpoints_check_health(instance, error) &&
                   presence_is_running(instance, GB_ROLE_SUPERVISOR)) {
            if (!check_settings_unchanged(instance, error))
                return false;
            break;
        }

        if (clock_monotonic() > deadline)
            return false;
        clock_sleep(HEALTH_POLL);
    }

    print_ready(instance, (void *)invocation);
    return true;
}

const GbCommand up_command = {
    .name = "up",
    .summary = "Create the instance if it is new, and start it; settings persist",
    .options =
        (const GbOption[]){
            {"detach", NULL, "Run in the background, and return once ingest and queries work"},
            {0},
        },
    .settings = GB_FOR_UP,
    .example = "gobble up --detach --store s3://logs/production",
    .run = run,
};
