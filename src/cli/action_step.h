/* What `gobble apply` and `gobble rollback` share: starting a step of actions, and waiting for it.
 */
#pragma once

#include "cli/keeper_wait.h"

typedef struct {
    const char *application;
    const char *label; /* for the progress */
    bool (*start)(const GbInvocation *invocation, GbCatalog *catalog, const GbIdList *ids,
                  GbError *error);
} GbActionStep;

/* The command's operands are the ids. Prints the state that each action ends in. */
bool action_step_run(const GbInvocation *invocation, const GbActionStep *step, GbError *error);
