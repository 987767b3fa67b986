#include "instance/process.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "instance/presence.h"

/* Before the name of an AWS_* variable, it gives the worker a value of its own. */
#define WORKER_PREFIX "GOBBLE_WORKER_"

enum {
    EXIT_NOT_STARTED = 127,
    LOG_TAIL_BYTES = 2048,
};

static const char *log_path(const GbInstance *instance, GbRole role)
{
    return arena_printf(instance->arena, "%s/logs/%s.log", instance->folder,
                        instance_role_name(role));
}

static bool open_as(int target, const char *path, int flags, GbError *error)
{
    int file = open(path, flags, 0600);
    if (file < 0)
        return error_from_errno(error, "cannot open %s", path);

    if (file != target) {
        dup2(file, target);
        close(file);
    }
    return true;
}

bool process_redirect(const GbInstance *instance, GbRole role, GbError *error)
{
    const char *log = log_path(instance, role);
    return open_as(STDIN_FILENO, "/dev/null", O_RDONLY, error) &&
           open_as(STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_APPEND, error) &&
           open_as(STDERR_FILENO, log, O_WRONLY | O_APPEND, error);
}

/* Each role is told only what it needs: PostgreSQL and the gateway nothing of the store. */
static void narrow_environment(const GbInstance *instance, GbRole role)
{
    GbArena *arena = instance->arena;
    bool uses_store = role == GB_ROLE_KEEPER || role == GB_ROLE_WORKER;
    GB_ARRAY(const char *) unwanted = {0};
    GB_ARRAY(char *) own = {0};

    for (char **variable = environ; *variable; variable++) {
        GbBytes name = {*variable, strcspn(*variable, "=")};
        bool is_workers = bytes_start_with(name, bytes_of(WORKER_PREFIX "AWS_"));
        if (is_workers && role == GB_ROLE_WORKER)
            ARRAY_PUSH(arena, &own, arena_strdup(arena, *variable + strlen(WORKER_PREFIX)));
        if (is_workers || bytes_equal(name, bytes_of("GOBBLE_POSTGRES")) ||
            (!uses_store && bytes_start_with(name, bytes_of("AWS_"))))
            ARRAY_PUSH(arena, &unwanted, arena_copy(arena, name).data);
    }

    for (size_t i = 0; i < unwanted.count; i++)
        unsetenv(unwanted.items[i]);
    for (size_t i = 0; i < own.count; i++)
        putenv(own.items[i]);
}

/* Returns only on failure. */
static void become_role(const GbInstance *instance, const GbLaunch *launch, int claim,
                        pid_t supervisor, GbError *error)
{
    signal(SIGTERM, SIG_DFL);
    signal(SIGINT, SIG_DFL);
    /* Ctrl-C must reach the supervisor alone, which stops the roles in order. */
    setpgid(0, 0);
    presence_announce(claim, getpid());
    fcntl(claim, F_SETFD, 0);
    for (size_t i = 0; i < COUNT_OF(launch->inherited) && launch->inherited[i]; i++)
        fcntl(launch->inherited[i], F_SETFD, 0);

    if (!process_redirect(instance, launch->role, error))
        return;
    narrow_environment(instance, launch->role);
    if (launch->input)
        dup2(launch->input, STDIN_FILENO);
    if (launch->account.differs && chdir("/") != 0) {
        error_from_errno(error, "cannot leave the working folder");
        return;
    }
    if (!account_assume(&launch->account, launch->needed_paths, error))
        return;

    /* Changing user clears this request, so it comes last. */
    prctl(PR_SET_PDEATHSIG, launch->stop_signal);
    if (getppid() == supervisor)
        execv(launch->arguments[0], (char *const *)launch->arguments);
    error_from_errno(error, "cannot run %s", launch->arguments[0]);
}

pid_t process_start(const GbInstance *instance, const GbLaunch *launch, GbError *error)
{
    int claim = presence_claim(instance, launch->role, error);
    if (claim < 0)
        return -1;

    pid_t supervisor = getpid();
    pid_t child = fork();
    if (child == 0) {
        become_role(instance, launch, claim, supervisor, error);
        fprintf(stderr, "gobble: %s\n", error->message);
        _exit(EXIT_NOT_STARTED);
    }

    if (child < 0)
        error_from_errno(error, "cannot start the %s", instance_role_name(launch->role));
    close(claim);
    return child;
}

/* The cause from the last line that reports a fatal error, or else the last line. */
static const char *last_words(GbArena *arena, const char *path)
{
    static const char *const markers[] = {"gobble: ", "FATAL:  ", "PANIC:  ", "error: "};

    char *rest = ARENA_ARRAY(arena, char, LOG_TAIL_BYTES + 1);
    FILE *log = fopen(path, "re");
    if (log) {
        fseek(log, -LOG_TAIL_BYTES, SEEK_END);
        rest[fread(rest, 1, LOG_TAIL_BYTES, log)] = '\0';
        fclose(log);
    }

    const char *last = "it logged nothing";
    const char *cause = NULL;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        last = line[0] ? line : last;
        for (size_t i = 0; i < COUNT_OF(markers); i++) {
            const char *found = strstr(line, markers[i]);
            cause = found ? found + strlen(markers[i]) : cause;
        }
    }
    return cause ? cause : last;
}

bool process_explain_exit(const GbInstance *instance, GbRole role, int status, GbError *error)
{
    const char *log = log_path(instance, role);
    if (WIFSIGNALED(status)) {
        error_set(error, GB_ERROR_UNAVAILABLE, "%s was ended by signal %d (%s)",
                  instance_role_name(role), WTERMSIG(status), strsignal(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) == 0) {
        error_set(error, GB_ERROR_UNAVAILABLE, "%s was stopped", instance_role_name(role));
    } else {
        error_set(error, GB_ERROR_UNAVAILABLE, "%s exited with status %d: %s",
                  instance_role_name(role), WEXITSTATUS(status), last_words(instance->arena, log));
    }
    return error_hint(error, "See %s.", log);
}

const char *process_program(GbArena *arena, GbError *error)
{
    char *path = ARENA_ARRAY(arena, char, PATH_MAX);
    if (readlink("/proc/self/exe", path, PATH_MAX - 1) < 0) {
        error_from_errno(error, "cannot find the program's own path");
        return NULL;
    }
    return path;
}
