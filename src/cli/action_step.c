#include "cli/action_step.h"

#include <inttypes.h>
#include <stdio.h>

#include "catalog/actions.h"
#include "cli/progress.h"
#include "common/quantity.h"

static bool parse_ids(const GbInvocation *invocation, GbIdList *ids, GbError *error)
{
    for (size_t i = 0; i < invocation->operands.count; i++) {
        uint64_t id = 0;
        if (!quantity_parse_count(invocation->operands.items[i], &id, error) || id > INT64_MAX) {
            error_fill(error, GB_ERROR_USAGE, "\"%s\" is not an id", invocation->operands.items[i]);
            return error_hint(error, "`gobble advise DATASET` and gobble.actions list them.");
        }
        ARRAY_PUSH(invocation->arena, ids, (int64_t)id);
    }
    return true;
}

static bool await_action(GbKeeperWait *wait, int64_t id, GbProgress *display,
                         GbActionProgress *progress, GbError *error)
{
    do {
        if (!catalog_action_progress(wait->catalog, wait->arena, id, progress, error))
            return false;

        wait->dataset = progress->dataset;
        if (strcmp(progress->state, "applying") != 0 &&
            strcmp(progress->state, "rolling back") != 0)
            return keeper_wait_until_settled(wait, error);

        if (progress->failure) {
            error_fill(error, GB_ERROR_UNAVAILABLE, "rewriting failed: %s", progress->failure);
            return error_hint(error, "Queries are not affected, and the keeper will retry.");
        }
        progress_update(display, (uint64_t)(progress->share * 100), progress->share);
    } while (keeper_wait_pause(wait, progress->keeper_is_running, error));
    return false;
}

bool action_step_run(const GbInvocation *invocation, const GbActionStep *step, GbError *error)
{
    GbIdList ids = {0};
    GbKeeperWait wait;
    if (!parse_ids(invocation, &ids, error) ||
        !keeper_wait_begin(invocation, step->application, &wait, error))
        return false;

    bool succeeded = step->start(invocation, wait.catalog, &ids, error);
    for (size_t i = 0; succeeded && i < ids.count; i++) {
        GbProgress display = progress_start(step->label, "percent");
        GbActionProgress progress;
        succeeded = await_action(&wait, ids.items[i], &display, &progress, error);
        progress_clear(&display);
        if (succeeded)
            printf("Action %" PRId64 " on %s is %s.\n", ids.items[i], wait.dataset, progress.state);
    }
    catalog_close(wait.catalog);
    return succeeded;
}
