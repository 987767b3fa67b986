#include "gateway/gateway.h"

#include <libgen.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/role.h"
#include "common/log.h"
#include "instance/files.h"
#include "instance/ports.h"
#include "instance/process.h"

static bool open_ports(const GbInstance *instance, GbPort *http, GbPort *grpc, GbError *error)
{
    const char *http_socket = getenv(GB_HTTP_SOCKET_VARIABLE);
    const char *grpc_socket = getenv(GB_GRPC_SOCKET_VARIABLE);
    if (http_socket && grpc_socket) {
        http->socket = (int)strtol(http_socket, NULL, 10);
        grpc->socket = (int)strtol(grpc_socket, NULL, 10);
        return true;
    }

    if (!ports_open_http(instance, NULL, http, error) ||
        !ports_open_grpc(instance, NULL, grpc, error))
        return false;
    log_info("listening on %s", http->url);
    log_info("listening for gRPC on %s", grpc->url);
    return true;
}

/* In a build, share/ lies beside the program; once installed, beside its folder. */
static const char *find_console(GbArena *arena, GbError *error)
{
    const char *program = process_program(arena, error);
    if (!program)
        return NULL;

    const char *folder = dirname(arena_strdup(arena, program));
    const char *built = arena_printf(arena, "%s/share/gobble/console", folder);
    return files_exist(built) ? built : arena_printf(arena, "%s/../share/gobble/console", folder);
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const GbSettings *settings = &invocation->instance->settings;
    const char *login = role_begin(invocation->instance, GB_ROLE_GATEWAY, error);
    const char *console = login ? find_console(invocation->arena, error) : NULL;
    GbPort http = {0};
    GbPort grpc = {0};
    GbTls *tls = NULL;
    if (!console || !open_ports(invocation->instance, &http, &grpc, error) ||
        !ports_load_tls(invocation->instance, &tls, error))
        return false;

    GbGatewayOptions options = {
        .catalog = login,
        .listener = http.socket,
        .grpc_listener = grpc.socket,
        .tls = tls,
        .console = console,
        .limits = settings_limits(settings),
        .memory_bytes = settings_number(settings, GB_SETTING_GATEWAY_MEMORY),
        .idle_timeout = (int64_t)settings_number(settings, GB_SETTING_IDLE_TIMEOUT),
    };
    bool served = gateway_run(&options, error);
    tls_destroy(tls);
    return served;
}

const GbCommand gateway_command = {
    .name = "gateway",
    .summary = "Run a gateway, which serves HTTP and gRPC",
    .settings = GB_FOR_GATEWAY,
    .example = "gobble gateway --http 0.0.0.0:7480",
    .run = run,
};
