#include "lifecycle/verify.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/commands.h"
#include "cli/keeper_work.h"
#include "cli/progress.h"

static const GbHeading headings[] = {
    {.name = "tenant"},  {.name = "dataset"}, {.name = "object"},
    {.name = "problem"}, {.name = "remedy"},
};

typedef struct {
    const GbInvocation *invocation;
    const GbCheckedDataset *dataset;
    GbReport *report; /* from the first finding on */
    GbProgress display;
    uint64_t all_segments;
    uint64_t segments;
    uint64_t events;
    uint64_t findings;
} Tally;

static void on_finding(void *context, const GbFinding *finding)
{
    Tally *tally = context;
    const GbInvocation *invocation = tally->invocation;
    progress_clear(&tally->display);
    if (tally->findings++ == 0)
        tally->report =
            report_start(invocation->arena, invocation->format, headings, COUNT_OF(headings));
    report_row(tally->report, (const char *[]){tally->dataset->tenant, tally->dataset->name,
                                               finding->object, finding->problem, finding->remedy});
}

static void on_segment(void *context, uint64_t row_count)
{
    Tally *tally = context;
    tally->segments++;
    tally->events += row_count;
    progress_update(&tally->display, tally->events,
                    (double)tally->segments / (double)GB_MAX(tally->all_segments, tally->segments));
}

static bool verify_all(const GbDutyContext *context, const GbCheckedDatasets *datasets,
                       Tally *tally, GbError *error)
{
    for (size_t i = 0; i < datasets->count; i++)
        tally->all_segments += datasets->items[i].segment_count;

    GbVerifyListener listener = {on_finding, on_segment, tally};
    bool checked = true;
    for (size_t i = 0; checked && i < datasets->count; i++) {
        tally->dataset = &datasets->items[i];
        checked = verify_dataset(context, tally->dataset, &listener, error);
    }

    progress_clear(&tally->display);
    if (tally->report)
        report_finish(tally->report);
    return checked;
}

static bool verify(const GbInvocation *invocation, const GbDutyContext *context, GbError *error)
{
    const char *name = invocation->operands.count > 0 ? invocation->operands.items[0] : NULL;
    GbCheckedDatasets datasets = {0};
    if (!catalog_datasets_to_verify(context->catalog, context->arena, invocation->tenant, name,
                                    &datasets, error))
        return false;
    if (name && datasets.count == 0)
        return error_set(error, GB_ERROR_NOT_FOUND, "there is no dataset \"%s\"", name);

    Tally tally = {.invocation = invocation, .display = progress_start("Verifying", "events")};
    if (!verify_all(context, &datasets, &tally, error))
        return false;
    if (tally.findings > 0)
        return error_set(error, GB_ERROR_CORRUPT, "problems found: %" PRIu64, tally.findings);

    if (invocation->format == GB_FORMAT_TABLE) {
        printf("All is well. Datasets: %zu, segments: %" PRIu64 ", sealed events: %" PRIu64 ".\n",
               datasets.count, tally.segments, tally.events);
    }
    return true;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const char *login = instance_role_login(invocation->instance, GB_ROLE_KEEPER, error);
    return login && keeper_work_run(invocation, login, "gobble verify", verify, error);
}

const GbCommand verify_command = {
    .name = "verify",
    .summary = "Check every object and hot batch against the catalog, or those of one dataset",
    .operands = "[DATASET]",
    .max_operands = 1,
    .settings = GB_FOR_KEEPER,
    .reports = true,
    .example = "gobble verify --format json",
    .run = run,
};
