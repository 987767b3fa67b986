#include "lifecycle/keeper.h"

#include <pthread.h>
#include <signal.h>

#include "catalog/advice.h"
#include "catalog/databases.h"
#include "catalog/seals.h"
#include "common/clock.h"
#include "common/log.h"
#include "common/priority.h"
#include "common/shutdown.h"
#include "lifecycle/duty.h"

/* While a fault lasts, the log repeats it only this often. */
#define REPEAT_INTERVAL GB_MINUTE

/* A duty that may dawdle rests for so many times as long as its round took, up to a point. */
#define REST_FACTOR 300
#define LONGEST_DAWDLE (10 * GB_SECOND)

#define FOLLOW_INTERVAL (500 * GB_MILLISECOND)

typedef struct {
    const char *activity;
    const char *application;
    GbDutyRound *round; /* NULL for the optimizer's, which the options give */
    int64_t interval;
    bool answers_calls; /* it also runs as soon as the catalog calls for a keeper */
    bool may_dawdle;    /* its rounds visit every dataset, and nobody waits for them */
} Duty;

/*
 * These take turns, across all catalogs, so that the keeper never holds the events of more than one
 * full segment.
 */
static bool build_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    static GbDutyRound *const rounds[] = {seal_round, mend_round, relayout_round, compact_round};
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

    /* One kind of work that keeps failing must not starve the others. */
    bool succeeded = true;
    for (size_t i = 0; i < COUNT_OF(rounds) && !context->io->canceled; i++) {
        bool goes_on = false;
        GbError failure;
        pthread_mutex_lock(&turn);
        bool went_well = rounds[i](context, &goes_on, &failure);
        arena_reset(context->arena);
        pthread_mutex_unlock(&turn);

        if (!went_well && succeeded) {
            succeeded = false;
            *error = failure;
        }
        *has_more |= goes_on;
    }
    return succeeded;
}

static const Duty duties[] = {
    {"building segments", GB_SEALER_APPLICATION, build_round, GB_SECOND, .answers_calls = true},
    {"discovering fields", "gobble discoverer", discover_round, GB_SECOND, .answers_calls = true},
    {"merging filters", "gobble merger", group_round, 2 * GB_SECOND, .answers_calls = true,
     .may_dawdle = true},
    {"journaling", "gobble journalist", journal_round, GB_SECOND, .answers_calls = true},
    {"collecting", "gobble collector", collect_round, GB_SECOND, .may_dawdle = true},
    {"logging", "gobble logger", logs_round, .interval = GB_SECOND / 2},
    {"advising", GB_ADVISER_APPLICATION, NULL, 2 * GB_SECOND, .answers_calls = true},
    {"sweeping the store", "gobble sweeper", sweep_round, .interval = GB_MINUTE},
};

typedef struct {
    GbStore *store;
    const char *store_url;
    GbDutyRound *advise_round;
    GbError refusal; /* GB_OK unless a catalog has another store */
} Keeper;

typedef struct {
    const Duty *duty;
    GbDutyRound *round;
    GbDutyContext context;
    const char *store_url;
    pthread_t thread;
    GbError refusal;
    GbError logged;
    int64_t logged_at;
} Runner;

/* All the duties, for one catalog. */
typedef struct {
    Keeper *keeper;
    GbIo io; /* canceled to stop them */
    Runner runners[COUNT_OF(duties)];
} Crew;

static bool should_stop(const Runner *runner)
{
    return shutdown_requested() || runner->context.io->canceled;
}

static void report_failure(Runner *runner, const GbError *error)
{
    int64_t now = clock_monotonic();
    bool is_repeat = strcmp(error->message, runner->logged.message) == 0 &&
                     now - runner->logged_at < REPEAT_INTERVAL;
    if (is_repeat || should_stop(runner))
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

static void rest(const Runner *runner, int64_t round_time)
{
    const Duty *duty = runner->duty;
    int64_t dawdle = duty->may_dawdle ? GB_MIN(round_time * REST_FACTOR, LONGEST_DAWDLE) : 0;
    int64_t duration = GB_MAX(duty->interval, dawdle);
    if (duty->answers_calls) {
        catalog_wait_for_work(runner->context.catalog, duration);
        return;
    }
    for (int64_t left = duration; left > 0 && !should_stop(runner); left -= GB_SECOND)
        shutdown_wait(GB_MIN(left, GB_SECOND));
}

static void *run_duty(void *argument)
{
    Runner *runner = argument;
    int64_t last_round_time = 0;

    while (!should_stop(runner)) {
        int64_t started_at = clock_monotonic();
        bool has_more = false;
        GbError error;
        runner->context.arena = arena_create();
        if (!check_store(runner, &error) || !runner->round(&runner->context, &has_more, &error))
            report_failure(runner, &error);
        arena_destroy(runner->context.arena);

        /* One slow round, such as the first, says little. */
        int64_t round_time = clock_monotonic() - started_at;
        if (!has_more)
            rest(runner, GB_MIN(round_time, last_round_time));
        last_round_time = round_time;
    }
    return NULL;
}

static void *start_crew(void *context, const GbServedCatalog *served)
{
    Keeper *keeper = context;
    Crew *crew = ARENA_NEW(served->arena, Crew);
    crew->keeper = keeper;
    for (size_t i = 0; i < COUNT_OF(duties); i++) {
        Runner *runner = &crew->runners[i];
        GbCatalog *catalog = catalog_open(served->login, duties[i].application);
        *runner = (Runner){
            .duty = &duties[i],
            .round = duties[i].round ? duties[i].round : keeper->advise_round,
            .context = {.catalog = catalog, .store = keeper->store, .io = &crew->io},
            .store_url = keeper->store_url,
        };
        if (pthread_create(&runner->thread, NULL, run_duty, runner) != 0)
            arena_exhausted(0);
    }
    return crew;
}

static void stop_crew(void *work)
{
    Crew *crew = work;
    crew->io.canceled = true;
    for (Runner *runner = crew->runners; runner < crew->runners + COUNT_OF(duties); runner++) {
        pthread_join(runner->thread, NULL);
        catalog_close(runner->context.catalog);
        if (runner->refusal.kind != GB_OK)
            crew->keeper->refusal = runner->refusal;
    }
}

bool keeper_run(const GbKeeperOptions *options, GbError *error)
{
    priority_lower();
    Keeper keeper = {
        .store = store_open(options->store, error),
        .store_url = options->store,
        .advise_round = options->advise_round,
    };
    if (!keeper.store)
        return false;

    GbCatalogSet crews = {
        .login = options->catalog, .start = start_crew, .stop = stop_crew, .context = &keeper};
    catalog_set_open(&crews);
    log_info("the keeper has started");

    /* The duties report a catalog that cannot be reached. */
    GbCatalog *first = catalog_open(options->catalog, "gobble keeper");
    do
        catalog_set_follow(&crews, first, error);
    while (!shutdown_wait(FOLLOW_INTERVAL));
    catalog_close(first);

    /* One crew may be waiting for another's turn at building. */
    for (size_t i = 0; i < crews.served.count; i++)
        ((Crew *)crews.served.items[i].work)->io.canceled = true;
    catalog_set_close(&crews);
    store_close(keeper.store);

    *error = keeper.refusal;
    return keeper.refusal.kind == GB_OK;
}
