/* The supervisor in the background. It sends its caller one GbError, which is GB_OK when ready. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/log.h"
#include "instance/process.h"
#include "instance/supervisor.h"

static void send_outcome(int *channel, const GbError *outcome)
{
    if (write(*channel, outcome, sizeof(*outcome)) < 0)
        log_warning("`gobble up` did not wait for the outcome");
    close(*channel);
}

static void report_ready(const GbInstance *instance, void *channel)
{
    log_info("the instance in %s is ready", instance->folder);
    send_outcome(channel, &(GbError){.kind = GB_OK});
}

/* Whoever started us may be waiting for one of these to close. */
static void close_inherited_descriptors(int kept)
{
    DIR *listing = opendir("/proc/self/fd");
    if (!listing)
        return;

    for (const struct dirent *entry; (entry = readdir(listing));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor > STDERR_FILENO && descriptor != kept && descriptor != dirfd(listing))
            close(descriptor);
    }
    closedir(listing);
}

static bool run_detached(const GbInstance *instance, int channel)
{
    setsid();
    close_inherited_descriptors(channel);

    GbError error;
    if (process_redirect(instance, GB_ROLE_SUPERVISOR, &error) &&
        supervisor_run(instance, report_ready, &channel, &error))
        return true;

    if (error.kind != GB_ERROR_CONFLICT)
        log_failure(&error, "the instance did not start");
    send_outcome(&channel, &error);
    return false;
}

bool supervisor_detach(const GbInstance *instance, GbError *error)
{
    if (!instance_create_folders(instance, error))
        return false;
    int channel[2];
    if (pipe2(channel, O_CLOEXEC) != 0)
        return error_from_errno(error, "cannot make a pipe");

    pid_t supervisor = fork();
    if (supervisor == 0)
        _exit(run_detached(instance, channel[1]) ? EXIT_SUCCESS : EXIT_FAILURE);

    close(channel[1]);
    if (supervisor < 0) {
        error_from_errno(error, "cannot start the supervisor");
    } else if (read(channel[0], error, sizeof(*error)) != sizeof(*error)) {
        error_set(error, GB_ERROR_UNAVAILABLE, "the supervisor died while the instance started");
        error_hint(error, "Run `gobble up` again.");
    }
    close(channel[0]);
    return error->kind == GB_OK;
}
