#include <inttypes.h>
#include <stdio.h>

#include "cli/commands.h"
#include "cli/keeper_work.h"
#include "common/clock.h"
#include "lifecycle/collect.h"
#include "lifecycle/journal.h"

/* A killed worker's lease lapses within this. */
#define PATIENCE (20 * GB_SECOND)
#define PAUSE (50 * GB_MILLISECOND)

static const GbHeading headings[] = {
    {.name = "object"},
    {.name = "bytes", .kind = GB_CELL_SIZE},
    {.name = "reason"},
};

typedef struct {
    GbReport *report;
    uint64_t count;
} Deletions;

static void report_deletion(void *context, const char *key, uint64_t bytes, const char *reason)
{
    Deletions *deletions = context;
    char size[sizeof("18446744073709551615")];
    snprintf(size, sizeof(size), "%" PRIu64, bytes);
    report_row(deletions->report, (const char *[]){key, size, reason});
    deletions->count++;
}

/* It goes on until the journal has let go of all that is due, and the workers have forgotten it. */
static bool collect_all_retired(const GbDutyContext *context, const GbCollection *collection,
                                GbError *error)
{
    for (int64_t deadline = clock_monotonic() + PATIENCE;;) {
        GbCollectionLag lag;
        bool has_more = false;
        arena_reset(context->arena);
        if (!catalog_collection_lag(context->catalog, context->arena, collection->grace, &lag,
                                    error) ||
            !collect_retired(context, collection, &has_more, error))
            return false;

        bool has_journaled = false;
        if (has_more)
            deadline = clock_monotonic() + PATIENCE;
        else if (collection->is_dry_run || lag.unjournaled + lag.workers == 0)
            return true;
        else if (clock_monotonic() > deadline)
            return error_set(error, GB_ERROR_UNAVAILABLE, "%s",
                             lag.unjournaled ? "the keeper does not finish writing the journal"
                                             : "a worker has not cleaned its cache");
        else if (lag.unjournaled > 0 && !journal_urgently(context, &has_journaled, error))
            return false;
        else if (!has_journaled)
            clock_sleep(PAUSE);
    }
}

static bool collect(const GbInvocation *invocation, const GbDutyContext *context, GbError *error)
{
    Deletions deletions = {0};
    GbCollection collection = {
        .grace = GB_POLICY_GRACE,
        .is_dry_run = invocation_option(invocation, "dry-run"),
        .on_deleted = report_deletion,
        .context = &deletions,
    };
    bool adopts = invocation_option(invocation, "adopt");
    if (adopts && collection.is_dry_run)
        return error_set(error, GB_ERROR_USAGE, "--adopt cannot be undone, and so has no dry run");
    if (!invocation_duration(invocation, "grace", &collection.grace, error) ||
        (adopts && !catalog_adopt_epochs(context->catalog, error)) ||
        (!collection.is_dry_run &&
         !catalog_expire_segments(context->catalog, context->arena, error)))
        return false;

    deletions.report =
        report_start(invocation->arena, invocation->format, headings, COUNT_OF(headings));
    bool collected = collect_all_retired(context, &collection, error) &&
                     collect_orphans(context, &collection, error);
    report_finish(deletions.report);

    if (collected && invocation->format == GB_FORMAT_TABLE)
        printf("%s: %" PRIu64 ".\n", collection.is_dry_run ? "Would be deleted" : "Deleted",
               deletions.count);
    return collected;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const char *login = instance_role_login(invocation->instance, GB_ROLE_KEEPER, error);
    return login && keeper_work_run(invocation, login, "gobble gc", collect, error);
}

static const GbOption options[] = {
    {"grace", "DURATION", "Keep what was needed this recently, whatever the policies say"},
    {"dry-run", NULL, "Only list what would be deleted"},
    {"adopt", NULL, "Own, from now on, the objects of the catalog that this one is a copy of"},
    {0},
};

const GbCommand gc_command = {
    .name = "gc",
    .summary = "Delete the objects and unfinished uploads that nothing needs",
    .options = options,
    .settings = GB_FOR_KEEPER,
    .reports = true,
    .example = "gobble gc --grace 10m --dry-run",
    .run = run,
};
