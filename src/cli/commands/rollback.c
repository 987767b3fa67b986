#include "catalog/actions.h"
#include "cli/action_step.h"
#include "cli/commands.h"

static bool start(const GbInvocation *invocation, GbCatalog *catalog, const GbIdList *ids,
                  GbError *error)
{
    return catalog_rollback(catalog, invocation->arena, ids, error);
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    GbActionStep step = {"gobble rollback", "Rolling back", start};
    return action_step_run(invocation, &step, error);
}

const GbCommand rollback_command = {
    .name = "rollback",
    .summary = "Undo actions, in old segments too, and wait for it",
    .operands = "ID...",
    .min_operands = 1,
    .max_operands = GB_ANY_NUMBER,
    .example = "gobble rollback 7",
    .run = run,
};
