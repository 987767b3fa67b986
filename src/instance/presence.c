#include "instance/presence.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "instance/files.h"

enum {
    /* Whoever asks if a role is running holds its lock for a moment. */
    CLAIM_ATTEMPTS = 5,
};

static const char *pid_path(const GbInstance *instance, GbRole role)
{
    return arena_printf(instance->arena, "%s/run/%s.pid", instance->folder,
                        instance_role_name(role));
}

int presence_claim(const GbInstance *instance, GbRole role, GbError *error)
{
    const char *path = pid_path(instance, role);
    int claim = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (claim < 0) {
        error_from_errno(error, "cannot open %s", path);
        return -1;
    }

    for (int attempt = 0; attempt < CLAIM_ATTEMPTS; attempt++) {
        if (flock(claim, LOCK_EX | LOCK_NB) == 0)
            return claim;
        clock_sleep(2 * GB_MILLISECOND);
    }

    close(claim);
    error_set(error, GB_ERROR_CONFLICT, "an earlier %s of this instance is still running",
              instance_role_name(role));
    return -1;
}

void presence_announce(int claim, pid_t pid)
{
    /* Of one width, so that it replaces the last one in a single write. */
    dprintf(claim, "%-10d\n", pid);
}

static bool is_locked(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;

    bool locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(file);
    return locked;
}

bool presence_is_running(const GbInstance *instance, GbRole role)
{
    return is_locked(pid_path(instance, role));
}

pid_t presence_last_pid(const GbInstance *instance, GbRole role)
{
    GbError never_ran;
    const char *text = files_read(instance->arena, pid_path(instance, role), &never_ran);
    return text ? (pid_t)strtol(text, NULL, 10) : 0;
}

bool presence_await_exit(const GbInstance *instance, GbRole role, int64_t patience)
{
    const char *path = pid_path(instance, role);
    int64_t deadline = clock_monotonic() + patience;

    while (is_locked(path)) {
        if (clock_monotonic() > deadline)
            return false;
        clock_sleep(5 * GB_MILLISECOND);
    }
    return true;
}

/* Those who only ask about the lock have its file open too, but not for writing. */
static bool is_claim(const char *descriptor_link, const struct stat *lock)
{
    struct stat link;
    struct stat target;
    return lstat(descriptor_link, &link) == 0 && (link.st_mode & S_IWUSR) &&
           stat(descriptor_link, &target) == 0 && target.st_dev == lock->st_dev &&
           target.st_ino == lock->st_ino;
}

void presence_kill_holders(const GbInstance *instance, GbRole role)
{
    const char *path = pid_path(instance, role);
    struct stat lock;
    glob_t links;
    if (!is_locked(path) || stat(path, &lock) != 0 ||
        glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &links) != 0)
        return;

    for (size_t i = 0; i < links.gl_pathc; i++) {
        if (is_claim(links.gl_pathv[i], &lock))
            kill((pid_t)strtol(links.gl_pathv[i] + strlen("/proc/"), NULL, 10), SIGKILL);
    }
    globfree(&links);
}
