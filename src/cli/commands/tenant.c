#include "instance/tenant.h"

#include <inttypes.h>
#include <stdio.h>

#include "catalog/databases.h"
#include "cli/commands.h"
#include "common/clock.h"
#include "instance/files.h"
#include "instance/secrets.h"

#define PAUSE (50 * GB_MILLISECOND)
#define SERVICE_PATIENCE (5 * GB_SECOND)
#define DELETION_PATIENCE GB_MINUTE

enum {
    FIRST_QUOTA = 2, /* after the action and the name */
};

typedef struct {
    const GbInvocation *invocation;
    GbArena *arena;
    const char *name;
    GbTenant tenant;
    GbCatalog *first;
    GbCatalog *own; /* the tenant's catalog, once it exists */
} Job;

static const GbHeading headings[GB_TENANT_CELL_COUNT] = {
    {.name = "tenant"},
    {.name = "state"},
    {.name = "database"},
    {.name = "namespace"},
    {.name = "datasets", .kind = GB_CELL_NUMBER},
    {.name = "stored_bytes", .kind = GB_CELL_SIZE},
    {.name = "quotas", .kind = GB_CELL_JSON},
};

/* The roles find a new database within a second. If they do not, `gobble status` will say why. */
static bool await_service(const Job *job, GbError *error)
{
    int64_t deadline = clock_monotonic() + SERVICE_PATIENCE;
    for (bool is_served = false; clock_monotonic() < deadline; clock_sleep(PAUSE)) {
        if (!catalog_is_served(job->own, job->arena, &is_served, error))
            return false;
        if (is_served)
            break;
    }
    return true;
}

static bool create(Job *job, GbError *error)
{
    const GbInstance *instance = job->invocation->instance;
    if (job->tenant.exists && files_exist(secrets_key_path(instance, job->name)))
        return error_set(error, GB_ERROR_CONFLICT, "tenant \"%s\" already exists", job->name);

    bool is_apart = invocation_option(job->invocation, "own-database");
    if (!tenant_provision(instance, job->first, job->name, is_apart, &job->tenant, error))
        return false;
    if (job->tenant.database) {
        job->own = tenant_open_catalog(instance, job->tenant.database, error);
        if (!job->own || !await_service(job, error))
            return false;
    }

    printf("The tenant %s is created. `gobble env --tenant %s` prints its login and its key.\n",
           job->name, job->name);
    return true;
}

static bool list_catalog(const Job *job, const char *database, GbReport *report, GbError *error)
{
    GbResult tenants;
    const char *only = invocation_option(job->invocation, "tenant");
    GbCatalog *catalog = tenant_open_catalog(job->invocation->instance, database, error);
    bool listed = catalog && catalog_list_tenants(catalog, job->arena, only, &tenants, error);
    catalog_close(catalog);

    if (listed)
        report_result(report, &tenants);
    return listed;
}

static bool list(Job *job, GbError *error)
{
    GbDatabaseNames databases = {0};
    if (!catalog_list_databases(job->first, job->arena, &databases, error))
        return false;

    GbReport *report =
        report_start(job->arena, job->invocation->format, headings, COUNT_OF(headings));
    bool listed = true;
    for (size_t i = 0; listed && i < databases.count; i++)
        listed = list_catalog(job, databases.items[i], report, error);
    report_finish(report);
    return listed;
}

static bool set_quotas(Job *job, GbError *error)
{
    GbParamArray quotas = param_array_start(job->arena, GB_SQL_TEXT);
    GbParamArray amounts = param_array_start(job->arena, GB_SQL_TEXT);
    for (size_t i = FIRST_QUOTA; i < job->invocation->operands.count; i++) {
        const char *operand = job->invocation->operands.items[i];
        const char *equals = strchr(operand, '=');
        if (!equals)
            return error_set(error, GB_ERROR_USAGE, "\"%s\" is not QUOTA=AMOUNT", operand);

        param_array_add(&quotas, param_text((GbBytes){operand, (size_t)(equals - operand)}));
        param_array_add(&amounts, param_string(equals + 1));
    }
    if (!catalog_set_quotas(job->own, job->name, &quotas, &amounts, error))
        return false;

    printf("The quotas of %s are set.\n", job->name);
    return true;
}

static bool suspend_or_resume(Job *job, GbError *error)
{
    bool suspends = strcmp(job->invocation->operands.items[0], "suspend") == 0;
    if (!catalog_suspend_tenant(job->own, job->name, suspends, error))
        return false;

    printf("The tenant %s is %s.\n", job->name, suspends ? "suspended" : "active");
    return true;
}

static bool await_deletion(const Job *job, GbError *error)
{
    int64_t fewest = INT64_MAX;
    for (int64_t deadline = 0, left = 0;; clock_sleep(PAUSE)) {
        if (!catalog_remaining_objects(job->own, job->arena, job->name, &left, error))
            return false;
        if (left == 0)
            return true;

        if (left < fewest) {
            fewest = left;
            deadline = clock_monotonic() + DELETION_PATIENCE;
        } else if (clock_monotonic() > deadline) {
            error_fill(error, GB_ERROR_UNAVAILABLE,
                       "the tenant's data is dropped, but objects remain: %" PRId64, left);
            return error_hint(error, "A keeper deletes them once no older transaction is open. "
                                     "Then run this again.");
        }
    }
}

static bool empty_out(const Job *job, GbError *error)
{
    int64_t datasets = 0;
    if (!catalog_count_datasets(job->own, job->arena, job->name, &datasets, error))
        return false;
    if (datasets > 0 && !invocation_option(job->invocation, "force")) {
        error_fill(error, GB_ERROR_CONFLICT, "the tenant has datasets: %" PRId64, datasets);
        return error_hint(error, "Add --force to delete them for good, with all their objects.");
    }
    return catalog_drop_tenant(job->own, job->name, error) && await_deletion(job, error);
}

static bool drop(Job *job, GbError *error)
{
    if (strcmp(job->name, GB_DEFAULT_TENANT) == 0)
        return error_set(error, GB_ERROR_INVALID, "the tenant \"%s\" is always there", job->name);

    /* An interrupted create or drop may have left it without a database. */
    GbDatabaseNames databases = {0};
    if (!catalog_list_databases(job->first, job->arena, &databases, error) ||
        (databases_include(&databases, job->tenant.database) && !empty_out(job, error)) ||
        !tenant_remove_secrets(job->invocation->instance, job->name, error) ||
        !catalog_forget_tenant(job->first, job->arena, job->name, &job->tenant, error))
        return false;

    printf("The tenant %s is dropped, and its objects are deleted.\n", job->name);
    return true;
}

typedef struct {
    const char *name;
    size_t min_operands;
    size_t max_operands;
    bool needs_tenant;
    bool (*take)(Job *job, GbError *error);
} Action;

static const Action actions[] = {
    {"create", 2, 2, false, create},
    {"list", 1, 1, false, list},
    {"set", 3, GB_ANY_NUMBER, true, set_quotas},
    {"suspend", 2, 2, true, suspend_or_resume},
    {"resume", 2, 2, true, suspend_or_resume},
    {"drop", 2, 2, true, drop},
};

static bool take_action(const Action *action, Job *job, GbError *error)
{
    if (job->name && !catalog_find_tenant(job->first, job->arena, job->name, &job->tenant, error))
        return false;
    if (!action->needs_tenant)
        return action->take(job, error);

    if (!job->tenant.exists) {
        error_fill(error, GB_ERROR_NOT_FOUND, "there is no tenant \"%s\"", job->name);
        return secrets_suggest_tenant(job->invocation->instance, job->name, error);
    }
    job->own = tenant_open_catalog(job->invocation->instance, job->tenant.database, error);
    return job->own && action->take(job, error);
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const char *const *operands = invocation->operands.items;
    size_t count = invocation->operands.count;
    const Action *action = NULL;
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        if (strcmp(operands[0], actions[i].name) == 0)
            action = &actions[i];
    }
    if (!action || count < action->min_operands || count > action->max_operands)
        return error_set(error, GB_ERROR_USAGE, "tenant takes %s", tenant_command.operands);

    Job job = {
        .invocation = invocation,
        .arena = invocation->arena,
        .name = count > 1 ? operands[1] : NULL,
        .first = tenant_open_catalog(invocation->instance, NULL, error),
    };
    bool succeeded = job.first && take_action(action, &job, error);
    catalog_close(job.own);
    catalog_close(job.first);
    return succeeded;
}

static const GbOption options[] = {
    {"own-database", NULL, "With create: keep even its tables' and columns' names private"},
    {"force", NULL, "With drop: delete its datasets too"},
    {0},
};

const GbCommand tenant_command = {
    .name = "tenant",
    .summary = "Create, list, limit, suspend or drop tenants",
    .operands = "create|suspend|resume|drop NAME | list | set NAME QUOTA=AMOUNT...",
    .min_operands = 1,
    .max_operands = GB_ANY_NUMBER,
    .options = options,
    .reports = true,
    .example = "gobble tenant create shop && gobble tenant set shop stored_bytes=50GiB "
               "query_time=30s",
    .run = run,
};
