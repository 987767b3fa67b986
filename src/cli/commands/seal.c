#include "cli/commands/seal.h"

#include <stdio.h>

#include "catalog/seals.h"
#include "cli/commands.h"
#include "cli/progress.h"

static bool check_damage(const GbSealProgress *progress, GbError *error)
{
    if (!progress->damage)
        return true;

    error_fill(error, GB_ERROR_CORRUPT, "%s", progress->damage);
    return error_hint(
        error,
        "The rest is sealed. To give them up, call gobble.discard_damaged_batches(DATASET).");
}

static bool seal(GbKeeperWait *wait, GbProgress *display, GbError *error)
{
    int64_t through = 0;
    if (!catalog_request_seal(wait->catalog, wait->arena, wait->dataset, &through, error))
        return false;

    uint64_t total = 0;
    GbSealProgress progress;
    do {
        if (!catalog_seal_progress(wait->catalog, wait->arena, wait->dataset, through, &progress,
                                   error))
            return false;
        if (progress.hot_events == 0)
            return check_damage(&progress, error);

        if (progress.failure) {
            error_fill(error, GB_ERROR_UNAVAILABLE, "sealing failed: %s", progress.failure);
            return error_hint(error,
                              "The events are safe in the hot tail, and the keeper will retry.");
        }
        total = GB_MAX(total, progress.hot_events);
        uint64_t sealed = total - progress.hot_events;
        progress_update(display, sealed, (double)sealed / (double)total);
    } while (keeper_wait_pause(wait, progress.keeper_is_running, error));
    return false;
}

bool seal_and_wait(GbKeeperWait *wait, GbError *error)
{
    GbProgress display = progress_start("Sealing", "events");
    bool sealed = seal(wait, &display, error) && keeper_wait_until_settled(wait, error);
    progress_clear(&display);
    return sealed;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    GbKeeperWait wait;
    if (!keeper_wait_begin(invocation, "gobble seal", &wait, error))
        return false;

    bool sealed = seal_and_wait(&wait, error);
    catalog_close(wait.catalog);

    if (sealed)
        printf("The dataset %s is sealed.\n", wait.dataset);
    return sealed;
}

const GbCommand seal_command = {
    .name = "seal",
    .summary = "Move a dataset's hot events to the store now, and wait for it",
    .operands = "DATASET",
    .min_operands = 1,
    .max_operands = 1,
    .example = "gobble seal logs",
    .run = run,
};
