#include <inttypes.h>
#include <stdio.h>

#include "cli/commands.h"
#include "cli/keeper_work.h"
#include "common/clock.h"
#include "lifecycle/duties/collect.h"
#include "lifecycle/duties/journal.h"

/* A killed worker's lease lapses within this. */
#define PATIENCE (20 * GB_SECOND)
#define PAUSE (50 * GB_MILLISECOND)

static const GbHeading headings[] = {
    {.name = "object"},
    {.name = "bytes", .kind = GB_CELL_SIZE},
    {.name = "reason"},
};

typedef struct {
    const GbInvocation *invocation;
    GbCollection collection;
    GbReport *report; /* from the first catalog that is collected on */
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
        if (!catalog_collection_lag(context->catalog, context->arena, collection->scope, &lag,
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

static void count_segment(void *count, const char *key, uint64_t bytes, const char *reason)
{
    (void)bytes;
    *(uint64_t *)count += strcmp(reason, "orphan") == 0 && strstr(key, ".parquet");
}

/* They may be the only copy of what was sealed after a backup, or of what a recovery left out. */
static bool check_no_unknown_segments(const GbDutyContext *context, GbError *error)
{
    uint64_t count = 0;
    GbCollection census = {.is_dry_run = true, .on_deleted = count_segment, .context = &count};
    if (!collect_orphans(context, &census, error))
        return false;
    if (count == 0)
        return true;

    error_fill(error, GB_ERROR_CONFLICT,
               "this would delete Parquet files that the catalog does not know: %" PRIu64, count);
    return error_hint(error, "--dry-run --grace 0s lists them, and `gobble ingest` loads one. Add "
                             "--force to give them up.");
}

static bool adopt(const GbInvocation *invocation, const GbDutyContext *context, GbError *error)
{
    if (!catalog_begin(context->catalog, error))
        return false;

    bool adopted =
        catalog_adopt_epochs(context->catalog, error) &&
        (invocation_option(invocation, "force") || check_no_unknown_segments(context, error));
    return catalog_finish(context->catalog, adopted, error);
}

static bool collect_and_report(Deletions *deletions, const GbDutyContext *context, GbError *error)
{
    const GbInvocation *invocation = deletions->invocation;
    if (!deletions->report)
        deletions->report =
            report_start(invocation->arena, invocation->format, headings, COUNT_OF(headings));
    return collect_all_retired(context, &deletions->collection, error) &&
           collect_orphans(context, &deletions->collection, error);
}

static bool collect(void *state, const GbDutyContext *context, GbError *error)
{
    Deletions *deletions = state;
    GbCatalog *catalog = context->catalog;
    bool adopts = invocation_option(deletions->invocation, "adopt");
    if (!deletions->collection.is_dry_run) {
        return (!adopts || adopt(deletions->invocation, context, error)) &&
               catalog_expire_segments(catalog, context->arena, error) &&
               collect_and_report(deletions, context, error);
    }

    /* A dry run adopts only within a transaction that it rolls back. */
    if (!catalog_begin(catalog, error))
        return false;
    bool listed = (!adopts || catalog_adopt_epochs(catalog, error)) &&
                  collect_and_report(deletions, context, error);
    catalog_finish(catalog, false, error);
    return listed;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    Deletions deletions = {.invocation = invocation};
    GbCollection *collection = &deletions.collection;
    *collection = (GbCollection){
        .scope = {GB_POLICY_GRACE, invocation_option(invocation, "tenant")},
        .is_dry_run = invocation_option(invocation, "dry-run"),
        .on_deleted = report_deletion,
        .context = &deletions,
    };
    const char *login = instance_role_login(invocation->instance, GB_ROLE_KEEPER, error);
    if (!login || !invocation_duration(invocation, "grace", &collection->scope.grace, error))
        return false;

    GbKeeperWork work = {login, "gobble gc", collect, &deletions};
    bool collected = keeper_work_run_for(invocation, collection->scope.tenant, work, error);
    if (deletions.report)
        report_finish(deletions.report);
    if (collected && invocation->format == GB_FORMAT_TABLE)
        printf("%s: %" PRIu64 ".\n", collection->is_dry_run ? "Would be deleted" : "Deleted",
               deletions.count);
    return collected;
}

static const GbOption options[] = {
    {"grace", "DURATION", "Keep what was needed this recently, whatever the policies say"},
    {"dry-run", NULL, "Only list what would be deleted"},
    {"adopt", NULL, "Own, from now on, the objects of the catalog that this one is a copy of"},
    {"force", NULL, "Adopt even if that deletes segments which this catalog does not know"},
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
