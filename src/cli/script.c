#include "cli/script.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>

#include "catalog/search.h"
#include "catalog/session.h"
#include "common/shutdown.h"
#include "common/suggest.h"
#include "instance/files.h"

const char *script_read(const GbInvocation *invocation, GbError *error)
{
    const char *sql = invocation->operands.items[0];
    if (strcmp(sql, "-") != 0)
        return sql;
    return files_read_rest(invocation->arena, stdin, "standard input", error);
}

static bool print_results(const GbInvocation *invocation, GbSession *session, uint64_t *row_count,
                          GbError *error)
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
            ++*row_count;
        } else if (report) {
            report_finish(report);
            report = NULL;
        } else if (invocation->format == GB_FORMAT_TABLE && step.tag[0]) {
            puts(step.tag);
        }
    }
    return false;
}

static GbSession *start(const char *login, const char *sql, GbError *error)
{
    GbSession *session = session_open(login, true, error);
    if (!session)
        return NULL;

    /* Ctrl-C cancels the query on the server, and a reader such as `head` may leave early. */
    shutdown_watch_signals();
    signal(SIGPIPE, SIG_DFL);
    session_watch(session, shutdown_descriptor(), POLLIN);

    if (session_start_script(session, sql, error))
        return session;
    session_close(session);
    return NULL;
}

bool script_run_counting_rows(const GbInvocation *invocation, const char *login, const char *sql,
                              uint64_t *row_count, GbError *error)
{
    *row_count = 0;
    GbSession *session = start(login, sql, error);
    bool succeeded = session && print_results(invocation, session, row_count, error);
    session_close(session);
    return succeeded;
}

bool script_run_as(const GbInvocation *invocation, const char *login, const char *sql,
                   GbError *error)
{
    uint64_t row_count;
    return script_run_counting_rows(invocation, login, sql, &row_count, error);
}

bool script_run(const GbInvocation *invocation, const char *sql, GbError *error)
{
    const char *login = instance_tenant_login(invocation->instance, invocation->tenant, error);
    return login && (script_run_as(invocation, login, sql, error) ||
                     script_suggest_dataset(invocation, login, error));
}

static GbReport *start_lasting_report(const GbInvocation *invocation, const GbStep *step)
{
    GbHeading *headings = ARENA_ARRAY(invocation->arena, GbHeading, step->column_count);
    for (size_t i = 0; i < step->column_count; i++) {
        headings[i] = step->headings[i];
        headings[i].name = arena_strdup(invocation->arena, headings[i].name);
    }
    return report_start(invocation->arena, invocation->format, headings, step->column_count);
}

bool script_continue(const GbInvocation *invocation, const char *login, const char *sql,
                     GbReport **report, GbError *error)
{
    GbSession *session = start(login, sql, error);
    if (!session)
        return false;

    GbStep step = {0};
    while (step.kind != GB_STEP_ALL_DONE && session_next(session, true, &step, error)) {
        if (step.kind != GB_STEP_ROW)
            continue;
        if (!*report)
            *report = start_lasting_report(invocation, &step);
        report_row(*report, step.cells);
    }
    session_close(session);

    if (*report)
        report_finish(*report);
    return step.kind == GB_STEP_ALL_DONE;
}

/* PostgreSQL suggests columns by itself, but not tables. */
bool script_suggest_dataset(const GbInvocation *invocation, const char *login, GbError *error)
{
    char typed[64];
    if (sscanf(error->message, "relation \"%63[^\"]\"", typed) != 1 ||
        !strstr(error->message, "does not exist"))
        return false;

    GbResult names = {0};
    GbError ignored;
    GbCatalog *catalog = catalog_open(login, "gobble sql");
    catalog_search_names(catalog, invocation->arena, NULL, &names, &ignored);
    catalog_close(catalog);

    GbSuggestion suggestion = {.typed = typed};
    for (size_t row = 0; row < names.row_count; row++)
        suggestion_offer(&suggestion, result_string(&names, row, 0));
    return suggestion.best && error_hint(error, "Did you mean \"%s\"?", suggestion.best);
}
