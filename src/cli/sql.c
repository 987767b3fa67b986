#include <poll.h>
#include <signal.h>
#include <stdio.h>

#include "catalog/session.h"
#include "cli/commands.h"
#include "common/shutdown.h"
#include "instance/files.h"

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

static bool run(const GbInvocation *invocation, GbError *error)
{
    const char *query = invocation->operands.items[0];
    if (strcmp(query, "-") == 0)
        query = files_read_rest(invocation->arena, stdin, "standard input", error);

    const char *login =
        query ? instance_tenant_login(invocation->instance, invocation->tenant, error) : NULL;
    GbSession *session = login ? session_open(login, true, error) : NULL;
    if (!session)
        return false;

    /* Ctrl-C cancels the query on the server, and a reader such as `head` may leave early. */
    shutdown_watch_signals();
    signal(SIGPIPE, SIG_DFL);
    session_watch(session, shutdown_descriptor(), POLLIN);

    bool succeeded =
        session_start_script(session, query, error) && print_results(invocation, session, error);
    session_close(session);
    return succeeded;
}

const GbCommand sql_command = {
    .name = "sql",
    .summary = "Run SQL as the tenant; \"-\" reads it from standard input",
    .operands = "QUERY",
    .min_operands = 1,
    .max_operands = 1,
    .reports = true,
    .example = "gobble sql --format csv 'SELECT severity, count(*) FROM logs GROUP BY 1'",
    .run = run,
};
