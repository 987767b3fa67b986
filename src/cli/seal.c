#include <stdio.h>

#include "catalog/seals.h"
#include "catalog/synopses.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "common/clock.h"

#define FIRST_POLL_INTERVAL (5 * GB_MILLISECOND)
#define LONGEST_POLL_INTERVAL (100 * GB_MILLISECOND)

/* Long enough for a keeper that died to be restarted. */
#define KEEPER_PATIENCE (10 * GB_SECOND)

typedef struct {
    GbCatalog *catalog;
    GbArena *arena;
    const char *dataset;
    int64_t through;
    GbProgress display;
} Wait;

static bool check_progress(const GbSealProgress *progress, int64_t keeper_seen_at, GbError *error)
{
    if (progress->failure) {
        error_fill(error, GB_ERROR_UNAVAILABLE, "sealing failed: %s", progress->failure);
        return error_hint(error, "The events are safe in the hot tail, and the keeper will retry.");
    }
    if (clock_monotonic() - keeper_seen_at > KEEPER_PATIENCE) {
        error_fill(error, GB_ERROR_UNAVAILABLE, "no keeper is running");
        return error_hint(error,
                          "Start one with `gobble up` or `gobble keeper`; it will seal then.");
    }
    return true;
}

static bool check_damage(const GbSealProgress *progress, GbError *error)
{
    if (!progress->damage)
        return true;

    error_fill(error, GB_ERROR_CORRUPT, "%s", progress->damage);
    return error_hint(
        error,
        "The rest is sealed. To give them up, call gobble.discard_damaged_batches(DATASET).");
}

static bool await_seal(Wait *wait, GbError *error)
{
    uint64_t total = 0;
    int64_t keeper_seen_at = clock_monotonic();

    for (int64_t pause = FIRST_POLL_INTERVAL;; pause = GB_MIN(2 * pause, LONGEST_POLL_INTERVAL)) {
        GbSealProgress progress;
        if (!catalog_seal_progress(wait->catalog, wait->arena, wait->dataset, wait->through,
                                   &progress, error))
            return false;
        if (progress.hot_events == 0)
            return check_damage(&progress, error);

        if (progress.keeper_is_running)
            keeper_seen_at = clock_monotonic();
        if (!check_progress(&progress, keeper_seen_at, error))
            return false;

        total = GB_MAX(total, progress.hot_events);
        uint64_t sealed = total - progress.hot_events;
        progress_update(&wait->display, sealed, (double)sealed / (double)total);
        clock_sleep(pause);
    }
}

/* So that lookups are as cheap as they will get once the command returns. */
static bool await_merges(const Wait *wait, GbError *error)
{
    for (int64_t pause = FIRST_POLL_INTERVAL;; pause = GB_MIN(2 * pause, LONGEST_POLL_INTERVAL)) {
        bool is_pending = false;
        if (!catalog_request_merge(wait->catalog, wait->arena, wait->dataset, &is_pending, error))
            return false;
        if (!is_pending)
            return true;
        clock_sleep(pause);
    }
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const char *login = instance_tenant_login(invocation->instance, invocation->tenant, error);
    if (!login)
        return false;

    Wait wait = {
        .catalog = catalog_open(login, "gobble seal"),
        .arena = invocation->arena,
        .dataset = invocation->operands.items[0],
        .display = progress_start("Sealing", "events"),
    };
    bool sealed =
        catalog_request_seal(wait.catalog, wait.arena, wait.dataset, &wait.through, error) &&
        await_seal(&wait, error) && await_merges(&wait, error);
    progress_clear(&wait.display);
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
