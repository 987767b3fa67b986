#include "optimizer/study.h"

static bool is_kept_warm(GbArena *arena, const GbLayout *layout, const GbQuery *query)
{
    GbFieldList fields = query_fields(arena, query);
    bool is_warm = layout->warm_fields.count > 0;
    for (size_t i = 0; i < fields.count; i++) {
        GbBytes path = fields.items[i].path;
        is_warm &=
            bytes_start_with(path, bytes_of("@")) || paths_include(&layout->warm_fields, path);
    }
    return is_warm;
}

/* The share of a query's reads that would go to the store. */
static double miss_share(const GbStudy *study, const GbLayout *layout, const GbReplay *replay)
{
    GbArena *arena = study->context->arena;
    bool becomes_warm = is_kept_warm(arena, layout, &replay->query) &&
                        !is_kept_warm(arena, &study->layout, &replay->query);
    return becomes_warm ? 0 : replay->pattern->miss_share;
}

static void add_run(const GbStudy *study, const GbLayout *layout, const GbReplay *replay,
                    const GbTrialRun *run, GbOutcome *outcome)
{
    GbWork work = replay_work(replay, run);
    work.requests *= miss_share(study, layout, replay);

    work_add(&outcome->work[replay->pattern - study->workload.patterns.items], work, replay->share);
}

static bool prepare_replays(GbStudy *study, GbError *error)
{
    const GbWorkload *workload = &study->workload;
    for (size_t i = 0; i < workload->patterns.count; i++) {
        const GbQueryPattern *pattern = &workload->patterns.items[i];
        for (size_t example = 0; example < pattern->examples.count; example++) {
            GbReplay replay = {
                .pattern = pattern,
                .share = pattern->example_weights.items[example] / pattern->sampled_runs,
                .query = pattern->examples.items[example],
            };
            if (!replay_prepare(study->context, workload, &study->sample, &replay, error))
                return false;
            ARRAY_PUSH(study->context->arena, &study->replays, replay);
        }
    }
    return true;
}

static GbOutcome empty_outcome(const GbStudy *study)
{
    return (GbOutcome){
        .work = ARENA_ARRAY(study->context->arena, GbWork, study->workload.patterns.count)};
}

bool study_begin(GbStudy *study, GbError *error)
{
    const GbDutyContext *context = study->context;
    if (!sample_read(context, study->workload.dataset_id, &study->sample, error) ||
        !prepare_replays(study, error))
        return false;

    GbTrial *trial = trial_build(&study->sample, &study->layout, false, context->io, error);
    if (!trial)
        return false;

    study->stored_bytes = trial_stored_bytes(trial);
    study->present = empty_outcome(study);
    for (size_t i = 0; i < study->replays.count && !context->io->canceled; i++) {
        GbReplay *replay = &study->replays.items[i];
        replay->base = trial_run(trial, &replay->query);
        add_run(study, &study->layout, replay, &replay->base, &study->present);
    }
    trial_destroy(trial);
    return true;
}

void study_end(GbStudy *study)
{
    loaded_rows_release(&study->sample.sealed.loaded);
}

bool study_try(const GbStudy *study, const char *changes, GbOutcome *outcome, GbError *error)
{
    const GbDutyContext *context = study->context;
    GbLayout layout;
    if (!catalog_layout(context->catalog, context->arena, study->workload.dataset_id,
                        study->layout.version, changes, &layout, error))
        return false;

    GbTrial *trial = trial_build(&study->sample, &layout, true, context->io, error);
    if (!trial)
        return false;

    *outcome = empty_outcome(study);
    outcome->storage_share = ((double)trial_stored_bytes(trial) / (double)study->stored_bytes) - 1;
    for (size_t i = 0; i < study->replays.count && !context->io->canceled; i++) {
        const GbReplay *replay = &study->replays.items[i];
        GbTrialRun run = trial_run(trial, &replay->query);
        add_run(study, &layout, replay, &run, outcome);
    }
    trial_destroy(trial);
    return !context->io->canceled || error_set(error, GB_ERROR_CANCELED, "the work was canceled");
}
