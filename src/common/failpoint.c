#include "common/failpoint.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/clock.h"

static bool is_armed_with(const char *path, const char *action)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;

    char word[16];
    bool matches = fscanf(file, "%15s", word) == 1 && strcmp(word, action) == 0;
    fclose(file);
    return matches;
}

static void mark_reached(const char *folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/%s.reached", folder, name);
    FILE *file = fopen(path, "we");
    if (file)
        fclose(file);
}

bool failpoint(const char *name, GbError *error)
{
    const char *folder = getenv("GOBBLE_FAILPOINTS");
    if (!folder)
        return true;

    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/%s", folder, name);
    if (access(path, F_OK) != 0)
        return true;

    mark_reached(folder, name);
    while (is_armed_with(path, "pause"))
        clock_sleep(5 * GB_MILLISECOND);

    if (is_armed_with(path, "kill")) {
        unlink(path);
        raise(SIGKILL);
    }
    if (is_armed_with(path, "fail"))
        return error_set(error, GB_ERROR_UNAVAILABLE, "failure injected at %s", name);
    return true;
}
