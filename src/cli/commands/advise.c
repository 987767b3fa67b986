#include <stdio.h>

#include "catalog/actions.h"
#include "cli/commands.h"
#include "cli/keeper_wait.h"
#include "cli/progress.h"
#include "common/clock.h"

static const GbHeading headings[] = {
    {"id", GB_CELL_NUMBER, false},     {"kind", GB_CELL_TEXT, false},
    {"summary", GB_CELL_TEXT, false},  {"change", GB_CELL_JSON, false},
    {"evidence", GB_CELL_JSON, false}, {"expected", GB_CELL_JSON, false},
};

static bool await_advice(GbKeeperWait *wait, GbProgress *display, const char **verdict,
                         GbError *error)
{
    if (!catalog_request_advice(wait->catalog, wait->dataset, error))
        return false;

    int64_t started_at = clock_monotonic();
    GbAdviceProgress progress;
    do {
        if (!catalog_advice_progress(wait->catalog, wait->arena, wait->dataset, &progress, error))
            return false;
        if (progress.failure)
            return error_set(error, GB_ERROR_UNAVAILABLE, "advice failed: %s", progress.failure);

        *verdict = progress.verdict;
        if (!progress.is_pending)
            return true;
        progress_update(display, (uint64_t)((clock_monotonic() - started_at) / GB_SECOND), -1);
    } while (keeper_wait_pause(wait, progress.keeper_is_running, error));
    return false;
}

/* Sentences are too long for a table. */
static void print_sentences(const GbResult *listed)
{
    for (size_t row = 0; row < listed->row_count; row++)
        printf("%s: %s\n\n", result_string(listed, row, 0), result_string(listed, row, 2));
    if (listed->row_count == 0)
        return;

    printf("To follow all of this: gobble apply");
    for (size_t row = 0; row < listed->row_count; row++)
        printf(" %s", result_string(listed, row, 0));
    puts("\n");
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    GbKeeperWait wait;
    if (!keeper_wait_begin(invocation, "gobble advise", &wait, error))
        return false;

    GbProgress display = progress_start("Trying layouts", "seconds");
    const char *verdict = NULL;
    GbResult listed;
    bool advised = await_advice(&wait, &display, &verdict, error) &&
                   catalog_recommendations(wait.catalog, wait.arena, wait.dataset, &listed, error);
    progress_clear(&display);
    catalog_close(wait.catalog);
    if (!advised)
        return false;

    if (invocation->format == GB_FORMAT_TABLE) {
        print_sentences(&listed);
        puts(verdict);
        return true;
    }

    GbReport *report = report_start(wait.arena, invocation->format, headings, COUNT_OF(headings));
    report_result(report, &listed);
    report_finish(report);
    fprintf(stderr, "%s\n", verdict);
    return true;
}

const GbCommand advise_command = {
    .name = "advise",
    .summary = "Recommend changes of a dataset's layout, from the queries that it gets",
    .operands = "DATASET",
    .min_operands = 1,
    .max_operands = 1,
    .reports = true,
    .example = "gobble advise logs",
    .run = run,
};
