#include "catalog/actions.h"
#include "cli/action_step.h"
#include "cli/commands.h"

static bool start(const GbInvocation *invocation, GbCatalog *catalog, const GbIdList *ids,
                  GbError *error)
{
    bool old_segments = !invocation_option(invocation, "future-only");
    return catalog_apply(catalog, invocation->arena, ids, old_segments, error);
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    return action_step_run(invocation, &(GbActionStep){"gobble apply", "Applying", start}, error);
}

static const GbOption options[] = {
    {"future-only", NULL, "Leave the segments that exist as they are"},
    {0},
};

const GbCommand apply_command = {
    .name = "apply",
    .summary = "Carry out recommendations, with one rewrite for all, and wait for it",
    .operands = "ID...",
    .min_operands = 1,
    .max_operands = GB_ANY_NUMBER,
    .options = options,
    .example = "gobble apply 7 8",
    .run = run,
};
