#include "executor/worker.h"

#include "cli/commands.h"
#include "cli/role.h"
#include "common/address.h"
#include "common/parallel.h"

static bool run(const GbInvocation *invocation, GbError *error)
{
    const GbInstance *instance = invocation->instance;
    const GbSettings *settings = &instance->settings;
    const char *login = role_begin(instance, GB_ROLE_WORKER, error);
    if (!login)
        return false;

    size_t threads = settings_number(settings, GB_SETTING_WORKER_THREADS);
    GbWorkerOptions options = {
        .catalog = login,
        .store = instance_store(instance),
        .drain_timeout = (int64_t)settings_number(settings, GB_SETTING_DRAIN_TIMEOUT),
        .cache_folder = instance_cache(instance),
        .cache_bytes = settings_number(settings, GB_SETTING_CACHE_SIZE),
        .memory_bytes = settings_number(settings, GB_SETTING_WORKER_MEMORY),
        .threads = threads ? threads : parallel_core_count(),
    };

    GbArena *arena = invocation->arena;
    const char *advertise = settings_text(settings, GB_SETTING_ADVERTISE);
    return address_parse(arena, settings_text(settings, GB_SETTING_LISTEN), &options.listen,
                         error) &&
           (!advertise || address_parse(arena, advertise, &options.advertise, error)) &&
           worker_run(&options, error);
}

const GbCommand worker_command = {
    .name = "worker",
    .summary = "Run a worker, which executes queries; it joins by itself",
    .settings = GB_FOR_WORKER,
    .example = "gobble worker --listen 10.0.0.7:7481 --cache /var/cache/gobble",
    .run = run,
};
