#include "instance/supervisor.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/log.h"
#include "common/shutdown.h"
#include "instance/cluster.h"
#include "instance/endpoints.h"
#include "instance/presence.h"
#include "instance/provision.h"
#include "instance/stop.h"
#include "store/store.h"

#define STARTUP_POLL (10 * GB_MILLISECOND)
#define READY_PATIENCE GB_MINUTE
#define STOP_PATIENCE (20 * GB_SECOND)

/* A role that keeps dying is restarted ever more slowly, until it has run steadily. */
#define FIRST_RESTART_DELAY (50 * GB_MILLISECOND)
#define LONGEST_RESTART_DELAY (5 * GB_SECOND)
#define STEADY_RUN (2 * GB_SECOND)

typedef struct {
    GbLaunch launch; /* without arguments if the instance has no such role */
    pid_t pid;       /* 0 while it is not running */
    int64_t started_at;
    int64_t restart_at;
    int64_t restart_delay;
} GbChild;

typedef struct {
    const GbInstance *instance;
    GbEndpoints endpoints;
    GbChild children[GB_ROLE_COUNT];
} GbSupervisor;

static bool start_child(const GbInstance *instance, GbChild *child, GbError *error)
{
    if (child->launch.role == GB_ROLE_POSTGRES)
        cluster_clear_stale_lock(instance);

    child->started_at = clock_monotonic();
    pid_t pid = process_start(instance, &child->launch, error);
    child->pid = GB_MAX(pid, 0);
    return pid > 0;
}

/* Fails, saying why, if the child has just ended. */
static bool check_child(const GbInstance *instance, GbChild *child, GbError *error)
{
    int status;
    if (child->pid == 0 || waitpid(child->pid, &status, WNOHANG) != child->pid)
        return true;

    /* A busy backend would not notice that its server has died, and would keep the next out. */
    presence_kill_holders(instance, child->launch.role);
    child->pid = 0;
    return process_explain_exit(instance, child->launch.role, status, error);
}

/* Pauses between two looks at something that is starting; fails if it never will. */
static bool keep_waiting(GbSupervisor *supervisor, GbError *error)
{
    if (shutdown_wait(STARTUP_POLL))
        return error_set(error, GB_ERROR_CANCELED, "the instance was stopped while it started");

    for (GbRole role = 0; role < GB_ROLE_COUNT; role++) {
        if (!check_child(supervisor->instance, &supervisor->children[role], error))
            return false;
    }
    return true;
}

static bool start_postgres(GbSupervisor *supervisor, GbError *error)
{
    const GbInstance *instance = supervisor->instance;
    GbChild *child = &supervisor->children[GB_ROLE_POSTGRES];
    if (!cluster_prepare(instance, supervisor->endpoints.postgres_port, &child->launch, error) ||
        !start_child(instance, child, error))
        return false;

    /* Recovery takes as long as it takes. */
    while (!cluster_is_ready(instance, child->pid)) {
        if (!keep_waiting(supervisor, error))
            return false;
    }
    return true;
}

static bool start_role(GbSupervisor *supervisor, GbRole role, GbError *error)
{
    const GbInstance *instance = supervisor->instance;
    const char **arguments = ARENA_ARRAY(instance->arena, const char *, 5);
    arguments[0] = process_program(instance->arena, error);
    arguments[1] = instance_role_name(role);
    arguments[2] = "--dir";
    arguments[3] = instance->folder;

    GbChild *child = &supervisor->children[role];
    child->launch = (GbLaunch){
        .role = role,
        .arguments = arguments,
        .stop_signal = SIGTERM,
    };
    if (role == GB_ROLE_GATEWAY) {
        child->launch.inherited[0] = supervisor->endpoints.http.socket;
        child->launch.inherited[1] = supervisor->endpoints.grpc.socket;
    }
    return arguments[0] && start_child(instance, child, error);
}

static void name_socket(const GbSupervisor *supervisor, const char *variable, GbPort port)
{
    setenv(variable, arena_printf(supervisor->instance->arena, "%d", port.socket), true);
}

static bool start_roles(GbSupervisor *supervisor, GbError *error)
{
    /* The saved settings already hold these, and flags may have overruled them. */
    for (GbSetting setting = 0; setting < GB_SETTING_COUNT; setting++)
        unsetenv(setting_variable(supervisor->instance->arena, setting));
    name_socket(supervisor, GB_HTTP_SOCKET_VARIABLE, supervisor->endpoints.http);
    name_socket(supervisor, GB_GRPC_SOCKET_VARIABLE, supervisor->endpoints.grpc);

    for (GbRole role = GB_ROLE_WORKER; role < GB_ROLE_COUNT; role++) {
        if (!start_role(supervisor, role, error))
            return false;
    }

    int64_t deadline = clock_monotonic() + READY_PATIENCE;
    while (!endpoints_check_health(supervisor->instance, error)) {
        if (clock_monotonic() > deadline || !keep_waiting(supervisor, error))
            return false;
    }
    return true;
}

static bool check_store(const GbInstance *instance, GbError *error)
{
    GbStore *store = store_open(instance_store(instance), error);
    if (store)
        store_close(store);
    return store != NULL;
}

/* Settings are saved only once they have proved usable, so that a slip does not persist. */
static bool start(GbSupervisor *supervisor, GbError *error)
{
    const GbInstance *instance = supervisor->instance;

    return instance_stop_orphans(instance, error) && check_store(instance, error) &&
           endpoints_open(instance, &supervisor->endpoints, error) &&
           (!instance_has_own_postgres(instance) || start_postgres(supervisor, error)) &&
           instance_provision(instance, error) && instance_save_settings(instance, error) &&
           start_roles(supervisor, error);
}

static void schedule_restart(GbChild *child, const GbError *cause)
{
    int64_t now = clock_monotonic();
    if (now - child->started_at > STEADY_RUN)
        child->restart_delay = 0;

    child->restart_at = now + child->restart_delay;
    log_failure(cause, "restarting %s in %.2f s", instance_role_name(child->launch.role),
                (double)child->restart_delay / GB_SECOND);
    child->restart_delay =
        GB_MIN(GB_MAX(2 * child->restart_delay, FIRST_RESTART_DELAY), LONGEST_RESTART_DELAY);
}

static void tend(const GbInstance *instance, GbChild *child)
{
    GbError error;
    if (!check_child(instance, child, &error))
        schedule_restart(child, &error);

    bool is_due = child->pid == 0 && clock_monotonic() >= child->restart_at;
    if (child->launch.arguments && is_due && !start_child(instance, child, &error))
        schedule_restart(child, &error);
}

static void supervise(GbSupervisor *supervisor)
{
    GbInstance instance = *supervisor->instance;
    instance.arena = arena_create();

    while (!shutdown_wait(FIRST_RESTART_DELAY)) {
        for (GbRole role = 0; role < GB_ROLE_COUNT; role++)
            tend(&instance, &supervisor->children[role]);
        arena_reset(instance.arena);
    }
    arena_destroy(instance.arena);
}

static void await_child(const GbInstance *instance, GbChild *child)
{
    GbRole role = child->launch.role;
    if (!presence_await_exit(instance, role, STOP_PATIENCE)) {
        log_warning("%s is slow to stop, so it is killed", instance_role_name(role));
        kill(child->pid, SIGKILL);
        presence_kill_holders(instance, role);
    }
    waitpid(child->pid, NULL, 0);
}

/* In reverse, so that each finishes its work while those that it needs still run. */
static void stop_children(GbSupervisor *supervisor)
{
    for (GbRole role = GB_ROLE_COUNT; role-- > 0;) {
        GbChild *child = &supervisor->children[role];
        if (child->pid != 0) {
            kill(child->pid, child->launch.stop_signal);
            await_child(supervisor->instance, child);
        }
    }
}

bool supervisor_run(const GbInstance *instance, GbOnReady *on_ready, void *context, GbError *error)
{
    if (!instance_create_folders(instance, error))
        return false;
    int claim = presence_claim(instance, GB_ROLE_SUPERVISOR, error);
    if (claim < 0)
        return false;

    log_set_role(instance_role_name(GB_ROLE_SUPERVISOR));
    shutdown_watch_signals();
    presence_announce(claim, getpid());

    GbSupervisor supervisor = {.instance = instance};
    bool started = start(&supervisor, error);
    if (started) {
        on_ready(instance, context);
        supervise(&supervisor);
    } else if (error->kind == GB_ERROR_CONFLICT) {
        error->kind = GB_ERROR_INVALID;
    }

    stop_children(&supervisor);
    endpoints_close(&supervisor.endpoints);
    close(claim);
    return started;
}
