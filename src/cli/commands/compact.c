#include <inttypes.h>
#include <stdio.h>

#include "catalog/compaction.h"
#include "cli/commands.h"
#include "cli/keeper_wait.h"
#include "cli/progress.h"

typedef struct {
    uint64_t before;
    uint64_t now;
} SegmentCounts;

static bool compact(GbKeeperWait *wait, GbProgress *display, SegmentCounts *counts, GbError *error)
{
    GbCompactionProgress progress;
    if (!catalog_compaction_progress(wait->catalog, wait->arena, wait->dataset, &progress, error) ||
        !catalog_request_compaction(wait->catalog, wait->dataset, error))
        return false;
    counts->before = progress.segment_count;

    do {
        if (!catalog_compaction_progress(wait->catalog, wait->arena, wait->dataset, &progress,
                                         error))
            return false;
        counts->now = progress.segment_count;
        if (!progress.is_pending)
            return true;

        if (progress.failure) {
            error_fill(error, GB_ERROR_UNAVAILABLE, "compaction failed: %s", progress.failure);
            return error_hint(error, "The segments stay as they are, and the keeper will retry.");
        }
        uint64_t merged = counts->before - GB_MIN(counts->now, counts->before);
        progress_update(display, merged, (double)merged / (double)(counts->before + 1));
    } while (keeper_wait_pause(wait, progress.keeper_is_running, error));
    return false;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    GbKeeperWait wait;
    if (!keeper_wait_begin(invocation, "gobble compact", &wait, error))
        return false;

    GbProgress display = progress_start("Compacting", "segments");
    SegmentCounts counts = {0};
    bool compacted =
        compact(&wait, &display, &counts, error) && keeper_wait_until_settled(&wait, error);
    progress_clear(&display);
    catalog_close(wait.catalog);

    if (compacted) {
        printf("The dataset %s is compacted. Segments: %" PRIu64 " before, %" PRIu64 " now.\n",
               wait.dataset, counts.before, counts.now);
    }
    return compacted;
}

const GbCommand compact_command = {
    .name = "compact",
    .summary = "Merge a dataset's small segments now, and wait for it",
    .operands = "DATASET",
    .min_operands = 1,
    .max_operands = 1,
    .example = "gobble compact logs",
    .run = run,
};
