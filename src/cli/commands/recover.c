#include "lifecycle/recover.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/commands.h"
#include "cli/keeper_work.h"
#include "instance/presence.h"
#include "instance/tenant.h"
#include "instance/supervisor.h"
#include "catalog/databases.h"

static const char unknowable[] =
    "\nThe store could not tell of:\n"
    "  - events that were still hot, and datasets that had no others\n"
    "  - deletes, tags and settings after the times above\n"
    "  - logins, keys, grants, row filters, quotas, suspensions, and the query and audit logs\n"
    "  - views, Kafka sources and the positions of loaded files\n"
    "Once the old instance is gone for good, `gobble gc --adopt` lets this one delete its "
    "objects.\n";

typedef struct {
    const GbInvocation *invocation;
    GbCatalog *first;
    GbCatalog *own; /* of the latest tenant that has a database to itself */
    uint64_t damage_count;
    uint64_t unknown_count;
} Outcome;

static GbCatalog *ensure_tenant(void *context, const char *name, bool has_own_database,
                                GbError *error)
{
    Outcome *outcome = context;
    const GbInstance *instance = outcome->invocation->instance;
    GbTenant tenant;
    if (!tenant_provision(instance, outcome->first, name, has_own_database, &tenant, error))
        return NULL;
    if (!tenant.database)
        return outcome->first;

    catalog_close(outcome->own);
    outcome->own = tenant_open_catalog(instance, tenant.database, error);
    return outcome->own;
}

static void on_dataset(void *context, const GbRecoveredDataset *dataset)
{
    (void)context;
    const GbDatasetState *state = dataset->state;
    if (dataset->was_there) {
        printf("Left %s.%s alone, as a dataset of that name exists.\n", state->tenant,
               state->dataset);
        return;
    }
    printf("Recovered %s.%s as of %s. Segments: %" PRIu64 ", events: %" PRId64 ".\n", state->tenant,
           state->dataset, state->taken_at, dataset->segment_count, dataset->event_count);
}

static void on_damage(void *context, const char *problem)
{
    ((Outcome *)context)->damage_count++;
    printf("Lost: %s.\n", problem);
}

static void on_unknown(void *context, const char *key)
{
    Outcome *outcome = context;
    if (outcome->unknown_count++ == 0)
        printf("\nThe journal does not name these files. Each is of the last moments, of a failed "
               "build or of a\n"
               "dropped dataset. `gobble ingest` loads one that you miss.\n");
    printf("  %s/%s\n", instance_store(outcome->invocation->instance), key);
}

static bool list_own_epochs(const GbInstance *instance, GbCatalog *first, GbObjectKeys *epochs,
                            GbError *error)
{
    GbDatabaseNames databases = {0};
    bool listed = catalog_list_databases(first, instance->arena, &databases, error);
    for (size_t i = 0; listed && i < databases.count; i++) {
        const char *epoch = NULL;
        GbCatalog *catalog = tenant_open_catalog(instance, databases.items[i], error);
        listed = catalog && catalog_own_epoch(catalog, instance->arena, &epoch, error);
        catalog_close(catalog);
        ARRAY_PUSH(instance->arena, epochs, epoch);
    }
    return listed;
}

static bool recover(void *state, const GbDutyContext *context, GbError *error)
{
    Outcome *outcome = state;
    outcome->first = context->catalog;
    GbRecoveryListener listener = {ensure_tenant, on_dataset, on_damage, on_unknown, outcome};
    GbEpochChoice epochs = {.wanted = invocation_option(outcome->invocation, "epoch")};
    bool recovered =
        list_own_epochs(outcome->invocation->instance, context->catalog, &epochs.own, error) &&
        recover_catalog(context, &epochs, &listener, error);
    catalog_close(outcome->own);
    if (!recovered)
        return false;

    fputs(unknowable, stdout);
    return outcome->damage_count == 0 ||
           error_set(error, GB_ERROR_CORRUPT,
                     "entries of the journal that could not be read: %" PRIu64,
                     outcome->damage_count);
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const GbInstance *instance = invocation->instance;
    if (!presence_is_running(instance, GB_ROLE_SUPERVISOR) && !supervisor_detach(instance, error))
        return false;

    const char *login = instance_admin_login(instance, error);
    GbKeeperWork work = {login, "gobble recover", recover, &(Outcome){.invocation = invocation}};
    return login && keeper_work_run(invocation, work, error);
}

static const GbOption options[] = {
    {"epoch", "EPOCH", "Which catalog's journal to read, if the store holds several"},
    {0},
};

const GbCommand recover_command = {
    .name = "recover",
    .summary = "Rebuild a lost catalog from the store, starting the instance as `up` would",
    .options = options,
    .settings = GB_FOR_UP,
    .example = "gobble recover --dir new --store s3://logs/production",
    .run = run,
};
