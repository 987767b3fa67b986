#include <inttypes.h>
#include <stdio.h>

#include "catalog/mending.h"
#include "cli/commands.h"
#include "cli/commands/seal.h"
#include "cli/progress.h"
#include "common/clock.h"

/* With no object deleted for this long, a query is holding on to them, or the store is down. */
#define PATIENCE (40 * GB_SECOND)

static bool look(const GbKeeperWait *wait, GbPurgeProgress *progress, GbError *error)
{
    return catalog_purge_progress(wait->catalog, wait->arena, wait->dataset, progress, error);
}

static bool await_rewrites(GbKeeperWait *wait, GbProgress *display, GbError *error)
{
    uint64_t total = 0;
    GbPurgeProgress progress;
    do {
        if (!look(wait, &progress, error))
            return false;
        if (progress.failure) {
            error_fill(error, GB_ERROR_UNAVAILABLE, "the purge failed: %s", progress.failure);
            return error_hint(error,
                              "The events stay deleted. `gobble verify` finds damaged segments.");
        }
        if (!progress.is_rewriting)
            return true;

        total = GB_MAX(total, progress.segments);
        uint64_t done = total - progress.segments;
        progress_update(display, done, (double)done / (double)(total + 1));
    } while (keeper_wait_pause(wait, progress.keeper_is_running, error));
    return false;
}

static bool await_deletion(GbKeeperWait *wait, GbPurgeProgress *progress, GbError *error)
{
    uint64_t objects = UINT64_MAX;
    int64_t deadline = 0;
    do {
        if (!look(wait, progress, error))
            return false;
        if (progress->objects + progress->workers == 0)
            return true;

        if (progress->objects != objects)
            deadline = clock_monotonic() + PATIENCE;
        objects = progress->objects;
        if (clock_monotonic() > deadline) {
            error_fill(error, GB_ERROR_UNAVAILABLE,
                       "the segments are rewritten, but %" PRIu64
                       " old ones and the caches of %" PRIu64 " workers remain",
                       objects, progress->workers);
            return error_hint(error,
                              "They go by themselves once older transactions have ended, the "
                              "read plans in gobble.plans have expired, and the store "
                              "answers. Run this again to be sure.");
        }
    } while (keeper_wait_pause(wait, progress->keeper_is_running, error));
    return false;
}

static void print_outcome(const char *dataset, const GbPurgeProgress *progress)
{
    if (progress->tags)
        printf(
            "Deleted events remain in the files of these tags: %s. Drop them, and purge again.\n",
            progress->tags);
    if (progress->inherited_objects > 0)
        printf("Deleted events may remain in files of the catalog that this one is a copy of. "
               "`gobble gc --adopt` deletes those.\n");
    printf("The dataset %s is %spurged.\n", dataset,
           progress->tags || progress->inherited_objects > 0 ? "otherwise " : "");
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    GbKeeperWait wait;
    if (!keeper_wait_begin(invocation, "gobble purge", &wait, error))
        return false;

    GbProgress display = progress_start("Purging", "segments");
    GbPurgeProgress progress;
    bool purged =
        seal_and_wait(&wait, error) && catalog_request_purge(wait.catalog, wait.dataset, error) &&
        await_rewrites(&wait, &display, error) && keeper_wait_until_settled(&wait, error) &&
        await_deletion(&wait, &progress, error);
    progress_clear(&display);
    catalog_close(wait.catalog);

    if (purged)
        print_outcome(wait.dataset, &progress);
    return purged;
}

const GbCommand purge_command = {
    .name = "purge",
    .summary = "Remove a dataset's deleted events from the store, the hot tail and the caches",
    .operands = "DATASET",
    .min_operands = 1,
    .max_operands = 1,
    .example = "gobble purge logs",
    .run = run,
};
