#include "gateway/gateway.h"

#include <stdlib.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/role.h"
#include "common/address.h"
#include "common/log.h"
#include "instance/process.h"

static int open_socket(const GbInstance *instance, GbError *error)
{
    if (getenv(GB_INHERITED_SOCKET_VARIABLE))
        return STDIN_FILENO;

    GbAddress address;
    const char *text = settings_text(&instance->settings, GB_SETTING_HTTP);
    if (!address_parse(instance->arena, text, &address, error))
        return -1;

    int listener = address_listen(&address, error);
    if (listener < 0)
        error_hint(error, "Choose another with --http; port 0 picks a free one.");
    else
        log_info("listening on http://%s", address_format(instance->arena, address));
    return listener;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const GbSettings *settings = &invocation->instance->settings;
    const char *login = role_begin(invocation->instance, GB_ROLE_GATEWAY, error);
    int listener = login ? open_socket(invocation->instance, error) : -1;
    if (listener < 0)
        return false;

    GbGatewayOptions options = {
        .catalog = login,
        .listener = listener,
        .limits = settings_limits(settings),
        .memory_bytes = settings_number(settings, GB_SETTING_GATEWAY_MEMORY),
        .idle_timeout = (int64_t)settings_number(settings, GB_SETTING_IDLE_TIMEOUT),
    };
    return gateway_run(&options, error);
}

const GbCommand gateway_command = {
    .name = "gateway",
    .summary = "Run a gateway, which serves HTTP",
    .settings = GB_FOR_GATEWAY,
    .example = "gobble gateway --http 0.0.0.0:7480",
    .run = run,
};
