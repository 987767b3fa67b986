#include <stdio.h>

#include "catalog/history.h"
#include "cli/commands.h"
#include "cli/commands/seal.h"

/* Sealing comes second, so that every event of the tag is in a file of its manifest. */
static bool create_tag(GbKeeperWait *wait, const char *name, GbError *error)
{
    if (!catalog_create_tag(wait->catalog, wait->dataset, name, error))
        return false;
    if (seal_and_wait(wait, error))
        return true;

    error_prefix(error, "the tag is made, but not all of its events are in files yet");
    return false;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    GbKeeperWait wait;
    if (!keeper_wait_begin(invocation, "gobble tag", &wait, error))
        return false;

    const char *dataset = wait.dataset;
    const char *name = invocation->operands.items[1];
    bool drops = invocation_option(invocation, "drop") != NULL;
    bool succeeded = drops ? catalog_drop_tag(wait.catalog, dataset, name, error)
                           : create_tag(&wait, name, error);
    catalog_close(wait.catalog);

    if (succeeded && drops)
        printf("The tag %s of %s is dropped.\n", name, dataset);
    else if (succeeded)
        printf("The dataset %s is tagged. Read it with SET gobble.as_of = '%s'.\n", dataset, name);
    return succeeded;
}

static const GbOption options[] = {
    {"drop", NULL, "Drop the tag instead"},
    {0},
};

const GbCommand tag_command = {
    .name = "tag",
    .summary = "Freeze a dataset's present state under a name",
    .operands = "DATASET NAME",
    .min_operands = 2,
    .max_operands = 2,
    .options = options,
    .example = "gobble tag logs audit-2026",
    .run = run,
};
