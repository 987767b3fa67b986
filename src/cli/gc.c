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

static bool collect_and_report(const GbInvocation *invocation, const GbDutyContext *context,
                               GbCollection collection, GbError *error)
{
    Deletions deletions = {
        report_start(invocation->arena, invocation->format, headings, COUNT_OF(headings)), 0};
    collection.on_deleted = report_deletion;
    collection.context = &deletions;

    bool collected = collect_all_retired(context, &collection, error) &&
                     collect_orphans(context, &collection, error);
    report_finish(deletions.report);
    if (collected && invocation->format == GB_FORMAT_TABLE)
        printf("%s: %" PRIu64 ".\n", collection.is_dry_run ? "Would be deleted" : "Deleted",
               deletions.count);
    return collected;
}

static bool collect(const GbInvocation *invocation, const GbDutyContext *context, GbError *error)
{
    GbCatalog *catalog = context->catalog;
    GbCollection collection = {.grace = GB_POLICY_GRACE,
                               .is_dry_run = invocation_option(invocation, "dry-run")};
    bool adopts = invocation_option(invocation, "adopt");
    if (!invocation_duration(invocation, "grace", &collection.grace, error))
        return false;
    if (!collection.is_dry_run) {
        return (!adopts || adopt(invocation, context, error)) &&
               catalog_expire_segments(catalog, context->arena, error) &&
               collect_and_report(invocation, context, collection, error);
    }

    /* A dry run adopts only within a transaction that it rolls back. */
    if (!catalog_begin(catalog, error))
        return false;
    bool listed = (!adopts || catalog_adopt_epochs(catalog, error)) &&
                  collect_and_report(invocation, context, collection, error);
    catalog_finish(catalog, false, error);
    return listed;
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
