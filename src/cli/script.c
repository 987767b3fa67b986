#include "cli/script.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>

#include "catalog/session.h"
#include "common/shutdown.h"

static bool print_results(const GbInvocation *invocation, GbSession *session, GbError *error)
{
    GbReport *report = NULL;
    GbStep step;

    while (session_next(session, true, &step, error)) {
        if (step.kind == GB_STEP_ALL_DONE)
            return true;

        if (step.headings && !report) {
            report = report_start(invocation->arena, invocation->format, step.headings,
                                  step.column_count);
        }
        if (step.kind == GB_STEP_ROW) {
            report_row(report, step.cells);
        } else if (report) {
            report_finish(report);
            report = NULL;
        } else if (invocation->format == GB_FORMAT_TABLE && step.tag[0]) {
            puts(step.tag);
        }
    }
    return false;
}

bool script_run_as(const GbInvocation *invocation, const char *login, const char *sql,
                   GbError *error)
{
    GbSession *session = session_open(login, true, error);
    if (!session)
        return false;

    /* Ctrl-C cancels the query on the server, and a reader such as `head` may leave early. */
    shutdown_watch_signals();
    signal(SIGPIPE, SIG_DFL);
    session_watch(session, shutdown_descriptor(), POLLIN);

    bool succeeded =
        session_start_script(session, sql, error) && print_results(invocation, session, error);
    session_close(session);
    return succeeded;
}

bool script_run(const GbInvocation *invocation, const char *sql, GbError *error)
{
    const char *login = instance_tenant_login(invocation->instance, invocation->tenant, error);
    return login && script_run_as(invocation, login, sql, error);
}
