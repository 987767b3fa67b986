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
    const char *tenant; /* these two are NULL for any */
    const char *name;
    size_t dataset_count;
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

static bool verify_catalog(void *state, const GbDutyContext *context, GbError *error)
{
    Tally *tally = state;
    GbCheckedDatasets datasets = {0};
    if (!catalog_datasets_to_verify(context->catalog, context->arena, tally->tenant, tally->name,
                                    &datasets, error))
        return false;

    tally->dataset_count += datasets.count;
    for (size_t i = 0; i < datasets.count; i++)
        tally->all_segments += datasets.items[i].segment_count;

    GbVerifyListener listener = {on_finding, on_segment, tally};
    bool checked = true;
    for (size_t i = 0; checked && i < datasets.count; i++) {
        tally->dataset = &datasets.items[i];
        checked = verify_dataset(context, tally->dataset, &listener, error);
    }
    return checked;
}

static bool conclude(const Tally *tally, GbError *error)
{
    if (tally->name && tally->dataset_count == 0)
        return error_set(error, GB_ERROR_NOT_FOUND, "there is no dataset \"%s\"", tally->name);
    if (tally->findings > 0)
        return error_set(error, GB_ERROR_CORRUPT, "problems found: %" PRIu64, tally->findings);

    if (tally->invocation->format == GB_FORMAT_TABLE) {
        printf("All is well. Datasets: %zu, segments: %" PRIu64 ", sealed events: %" PRIu64 ".\n",
               tally->dataset_count, tally->segments, tally->events);
    }
    return true;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const char *name = invocation->operands.count > 0 ? invocation->operands.items[0] : NULL;
    Tally tally = {
        .invocation = invocation,
        .tenant = name ? invocation->tenant : invocation_option(invocation, "tenant"),
        .name = name,
        .display = progress_start("Verifying", "events"),
    };
    const char *login = instance_role_login(invocation->instance, GB_ROLE_KEEPER, error);
    GbKeeperWork work = {login, "gobble verify", verify_catalog, &tally};
    bool checked = login && keeper_work_run_for(invocation, tally.tenant, work, error);

    progress_clear(&tally.display);
    if (tally.report)
        report_finish(tally.report);
    return checked && conclude(&tally, error);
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
