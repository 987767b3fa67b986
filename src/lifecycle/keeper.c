#include "lifecycle/keeper.h"

#include <pthread.h>
#include <signal.h>

#include "catalog/seals.h"
#include "common/clock.h"
#include "common/log.h"
#include "common/shutdown.h"
#include "lifecycle/duty.h"

/* While a fault lasts, the log repeats it only this often. */
#define REPEAT_INTERVAL GB_MINUTE

typedef struct {
    const char *activity;
    const char *application;
    GbDutyRound *round;
    int64_t interval;
    bool answers_calls; /* it also runs as soon as the catalog calls for a keeper */
} Duty;

/* These take turns, so that the keeper never holds the events of more than one full segment. */
static bool build_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    static GbDutyRound *const rounds[] = {seal_round, mend_round, compact_round};

    /* One kind of work that keeps failing must not starve the others. */
    bool succeeded = true;
    for (size_t i = 0; i < COUNT_OF(rounds) && !context->io->canceled; i++) {
        bool goes_on = false;
        GbError failure;
        if (!rounds[i](context, &goes_on, &failure) && succeeded) {
            succeeded = false;
            *error = failure;
        }
        *has_more |= goes_on;
        arena_reset(context->arena);
    }
    return succeeded;
}

static const Duty duties[] = {
    {"building segments", GB_SEALER_APPLICATION, build_round, GB_SECOND, true},
    {"discovering fields", "gobble discoverer", discover_round, GB_SECOND, true},
    {"merging filters", "gobble merger", group_round, 2 * GB_SECOND, true},
    {"journaling", "gobble journalist", journal_round, GB_SECOND, true},
    {"collecting", "gobble collector", collect_round, GB_SECOND, false},
    {"sweeping the store", "gobble sweeper", sweep_round, GB_MINUTE, false},
};

typedef struct {
    const Duty *duty;
    GbDutyContext context;
    const char *store_url;
    pthread_t thread;
    GbError refusal; /* GB_OK unless the catalog has another store */
    GbError logged;
    int64_t logged_at;
} Runner;

static void report_failure(Runner *runner, const GbError *error)
{
    int64_t now = clock_monotonic();
    bool is_repeat = strcmp(error->message, runner->logged.message) == 0 &&
                     now - runner->logged_at < REPEAT_INTERVAL;
    if (is_repeat || shutdown_requested())
        return;

    log_failure(error, "%s failed, and will be tried again", runner->duty->activity);
    runner->logged = *error;
    runner->logged_at = now;
}

/* Asked before every round, as the store can move while a keeper runs. A wrong one ends it. */
static bool check_store(Runner *runner, GbError *error)
{
    if (catalog_check_store(runner->context.catalog, runner->store_url, error))
        return true;

    if (error->kind == GB_ERROR_INVALID) {
        runner->refusal = *error;
        raise(SIGTERM);
    }
    return false;
}

static void *run_duty(void *argument)
{
    Runner *runner = argument;
    const Duty *duty = runner->duty;

    while (!shutdown_requested()) {
        bool has_more = false;
        GbError error;
        runner->context.arena = arena_create();
        if (!check_store(runner, &error) || !duty->round(&runner->context, &has_more, &error))
            report_failure(runner, &error);
        arena_destroy(runner->context.arena);

        if (has_more)
            continue;
        if (duty->answers_calls)
            catalog_wait_for_work(runner->context.catalog, duty->interval);
        else
            shutdown_wait(duty->interval);
    }
    return NULL;
}

bool keeper_run(const GbKeeperOptions *options, GbError *error)
{
    GbStore *store = store_open(options->store, error);
    if (!store)
        return false;

    GbIo io = {0};
    Runner runners[COUNT_OF(duties)] = {0};
    for (size_t i = 0; i < COUNT_OF(duties); i++) {
        GbCatalog *catalog = catalog_open(options->catalog, duties[i].application);
        runners[i].duty = &duties[i];
        runners[i].store_url = options->store;
        runners[i].context = (GbDutyContext){.catalog = catalog, .store = store, .io = &io};
        if (pthread_create(&runners[i].thread, NULL, run_duty, &runners[i]) != 0)
            arena_exhausted(0);
    }

    log_info("the keeper has started");
    while (!shutdown_wait(GB_MINUTE))
        continue;

    io.canceled = true;
    bool was_refused = false;
    for (size_t i = 0; i < COUNT_OF(duties); i++) {
        pthread_join(runners[i].thread, NULL);
        catalog_close(runners[i].context.catalog);
        if (runners[i].refusal.kind != GB_OK) {
            *error = runners[i].refusal;
            was_refused = true;
        }
    }
    store_close(store);
    return !was_refused;
}
