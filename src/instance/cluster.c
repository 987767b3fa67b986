#include "instance/cluster.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "instance/files.h"
#include "instance/layout.h"
#include "instance/presence.h"
#include "instance/secrets.h"

#define LOCK_FILE "postgres/data/postmaster.pid"

typedef GB_ARRAY(const char *) GbArguments;

/* Written to postgresql.conf once, so that ALTER SYSTEM or an editor can change them. */
static const char *const initial_configuration[] = {
    /* Scans run in the worker, and compiling the little that is left only adds latency. */
    "jit=off",
    "max_connections=200",
    /* So that no tenant can keep a role from connecting again. */
    "reserved_connections=24",
    "shared_buffers=256MB",
    "timezone=UTC",
    "log_timezone=UTC",
    /* Batches are large and short-lived: let many come and go between checkpoints. */
    "wal_buffers=16MB",
    "max_wal_size=2GB",
    "checkpoint_timeout=15min",
    "log_checkpoints=off",
    /* Each seal deletes its batches, whose space must come back as fast as it is used. */
    "autovacuum_naptime=10s",
    "autovacuum_vacuum_cost_limit=2000",
    "random_page_cost=1.1",
    /* A query ends soon after its client has gone. */
    "client_connection_check_interval=1s",
    /* A container's /dev/shm is small, and a killed server would leave its files there. */
    "dynamic_shared_memory_type=mmap",
};

static void add_arguments(GbArena *arena, GbArguments *arguments, const char *const *more,
                          size_t count)
{
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(arena, arguments, more[i]);
}

/* A pipe that gives the administrator's password, which is thus in no argument and no new file. */
static int open_password(const GbInstance *instance, const GbAccount *account, GbError *error)
{
    const char *password = secrets_ensure_password(instance, GB_ADMIN_USER, error);
    if (!password)
        return -1;

    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || fchown(ends[0], account->user, account->group) != 0) {
        error_from_errno(error, "cannot make a pipe");
        return -1;
    }
    dprintf(ends[1], "%s\n", password);
    close(ends[1]);
    return ends[0];
}

static const char *const *initdb_arguments(GbArena *arena, const char *programs, const char *data)
{
    const char *const fixed[] = {
        arena_printf(arena, "%s/initdb", programs),
        arena_printf(arena, "--pgdata=%s", data),
        ("--username=" GB_ADMIN_USER),
        "--pwfile=/dev/stdin",
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--locale=C",
        "--locale-provider=builtin",
        "--builtin-locale=C.UTF-8",
        "--no-instructions",
    };
    GbArguments arguments = {0};
    add_arguments(arena, &arguments, fixed, COUNT_OF(fixed));

    for (size_t i = 0; i < COUNT_OF(initial_configuration); i++)
        ARRAY_PUSH(arena, &arguments, arena_printf(arena, "--set=%s", initial_configuration[i]));
    ARRAY_PUSH(arena, &arguments, NULL);
    return arguments.items;
}

/* initdb admits only loopback. Who can connect at all is for the setting `pg-listen` to say. */
static bool admit_other_hosts(const char *data, GbArena *arena, GbError *error)
{
    const char *path = arena_printf(arena, "%s/pg_hba.conf", data);
    int file = open(path, O_WRONLY | O_APPEND | O_SYNC | O_NOFOLLOW | O_CLOEXEC);
    bool written = (file >= 0 && dprintf(file, "host all all all scram-sha-256\n") > 0) ||
                   error_from_errno(error, "cannot write %s", path);
    if (file >= 0)
        close(file);
    return written;
}

static bool create_cluster(const GbInstance *instance, GbLaunch launch, const char *programs,
                           const char *data, GbError *error)
{
    const char *draft = arena_printf(instance->arena, "%s.new", data);
    if (!files_remove(draft, error))
        return false;

    launch.arguments = initdb_arguments(instance->arena, programs, draft);
    launch.input = open_password(instance, &launch.account, error);
    if (launch.input < 0)
        return false;

    pid_t initdb = process_start(instance, &launch, error);
    close(launch.input);
    if (initdb < 0)
        return false;

    int status = 0;
    waitpid(initdb, &status, 0);
    if (status != 0)
        return process_explain_exit(instance, GB_ROLE_POSTGRES, status, error);
    return admit_other_hosts(draft, instance->arena, error) && files_rename(draft, data, error);
}

/* The roles always come by way of loopback. */
static const char *listen_addresses(const GbInstance *instance)
{
    const char *host = settings_text(&instance->settings, GB_SETTING_PG_LISTEN);
    if (strcmp(host, GB_CLUSTER_HOST) == 0 || strcmp(host, "0.0.0.0") == 0)
        return host;
    return arena_printf(instance->arena, "%s,%s", GB_CLUSTER_HOST, host);
}

static const char *const *server_arguments(const GbInstance *instance, GbServerFiles files,
                                           const char *data, uint16_t port)
{
    GbArena *arena = instance->arena;
    const char *const fixed[] = {
        arena_printf(arena, "%s/postgres", files.programs),
        "-D",
        data,
        arena_printf(arena, "--port=%d", port),
        arena_printf(arena, "--listen_addresses=%s", listen_addresses(instance)),
        "--unix_socket_directories=",
    };
    GbArguments arguments = {0};
    add_arguments(arena, &arguments, fixed, COUNT_OF(fixed));

    if (files.extension) {
        const char *const paths[] = {
            arena_printf(arena, "--extension_control_path=%s/share:$system", files.extension),
            arena_printf(arena, "--dynamic_library_path=%s/lib:$libdir", files.extension),
        };
        add_arguments(arena, &arguments, paths, COUNT_OF(paths));
    }
    ARRAY_PUSH(arena, &arguments, NULL);
    return arguments.items;
}

bool cluster_prepare(const GbInstance *instance, uint16_t port, GbLaunch *launch, GbError *error)
{
    GbArena *arena = instance->arena;
    const char *home = instance_path(instance, "postgres");
    const char *data = instance_path(instance, "postgres/data");
    GbServerFiles files;
    if (!layout_find_server(arena, &files, error))
        return false;

    const char *const needed[] = {home, files.programs, files.extension, NULL};
    GbArguments needed_paths = {0};
    add_arguments(arena, &needed_paths, needed, COUNT_OF(needed));

    *launch = (GbLaunch){
        .role = GB_ROLE_POSTGRES,
        .arguments = server_arguments(instance, files, data, port),
        .stop_signal = SIGINT, /* the fast shutdown */
        .account = account_choose(home),
        .needed_paths = needed_paths.items,
    };
    return files_make_folder(home, 0700, error) && account_give(&launch->account, home, error) &&
           (files_exist(data) || create_cluster(instance, *launch, files.programs, data, error));
}

/* PostgreSQL would take an unreaped or reused process id there for a live server, and refuse. */
void cluster_clear_stale_lock(const GbInstance *instance)
{
    const char *path = instance_path(instance, LOCK_FILE);
    GbError absent;
    const char *text = files_read(instance->arena, path, &absent);
    if (!text || presence_is_running(instance, GB_ROLE_POSTGRES))
        return;

    long owner = strtol(text, NULL, 10);
    if (owner == 0 || owner == presence_last_pid(instance, GB_ROLE_POSTGRES))
        unlink(path);
}

/* As pg_ctl finds out: the file's last line is the server's state. */
bool cluster_is_ready(const GbInstance *instance, pid_t server)
{
    GbError absent;
    const char *text = files_read(instance->arena, instance_path(instance, LOCK_FILE), &absent);
    return text && strtol(text, NULL, 10) == server && strstr(text, "\nready");
}
