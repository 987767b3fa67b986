#include "catalog/status.h"

#include <stdio.h>

#include "cli/commands.h"
#include "instance/endpoints.h"
#include "instance/presence.h"

static const GbHeading role_headings[] = {
    {.name = "role"},
    {.name = "state"},
    {.name = "pid", .kind = GB_CELL_NUMBER},
    {.name = "location"},
};

static const GbHeading dataset_headings[GB_STATUS_CELL_COUNT] = {
    [GB_STATUS_DATASET] = {.name = "dataset"},
    [GB_STATUS_HOT_ROWS] = {.name = "hot_rows", .kind = GB_CELL_NUMBER},
    [GB_STATUS_HOT_BYTES] = {.name = "hot_bytes", .kind = GB_CELL_SIZE},
    [GB_STATUS_SEALED_ROWS] = {.name = "sealed_rows", .kind = GB_CELL_NUMBER},
    [GB_STATUS_SEGMENTS] = {.name = "segments", .kind = GB_CELL_NUMBER},
    [GB_STATUS_BYTES] = {.name = "bytes", .kind = GB_CELL_SIZE},
    [GB_STATUS_SYNOPSIS_BYTES] = {.name = "synopsis_bytes", .kind = GB_CELL_SIZE},
    [GB_STATUS_SEAL_ERROR] = {.name = "seal_error"},
    [GB_STATUS_UPKEEP_ERROR] = {.name = "upkeep_error"},
};

static const char *gateway_location(const GbInstance *instance)
{
    GbError unknown;
    const char *url = endpoints_url(instance, &unknown);
    const char *grpc_url = endpoints_grpc_url(instance, &unknown);
    return url && grpc_url ? arena_printf(instance->arena, "%s, gRPC %s", url, grpc_url) : url;
}

static const char *location_of(const GbInstance *instance, GbRole role)
{
    GbError unknown;
    switch (role) {
    case GB_ROLE_SUPERVISOR:
        return instance->folder;
    case GB_ROLE_POSTGRES:
        return endpoints_server_address(instance, &unknown);
    case GB_ROLE_KEEPER:
        return instance_store(instance);
    case GB_ROLE_WORKER:
        return instance_cache(instance);
    default:
        return gateway_location(instance);
    }
}

static void report_roles(const GbInvocation *invocation)
{
    const GbInstance *instance = invocation->instance;
    GbReport *report =
        report_start(invocation->arena, invocation->format, role_headings, COUNT_OF(role_headings));

    for (GbRole role = 0; role < GB_ROLE_COUNT; role++) {
        const char *state = "stopped";
        const char *pid = NULL;
        if (role == GB_ROLE_POSTGRES && !instance_has_own_postgres(instance)) {
            state = "external";
        } else if (presence_is_running(instance, role)) {
            state = "running";
            pid = arena_printf(invocation->arena, "%d", presence_last_pid(instance, role));
        }
        report_row(report, (const char *[]){instance_role_name(role), state, pid,
                                            location_of(instance, role)});
    }
    report_finish(report);
}

static void report_datasets(const GbInvocation *invocation, const GbResult *datasets)
{
    if (invocation->format == GB_FORMAT_TABLE)
        putchar('\n');
    GbReport *report =
        report_start(invocation->arena, invocation->format, dataset_headings, GB_STATUS_CELL_COUNT);
    report_result(report, datasets);
    report_finish(report);
}

/* On standard error, so that standard output holds only the tables. */
static void tell(const char *subject, const char *problem, const char *advice)
{
    fflush(stdout);
    fprintf(stderr, "\n%s%s%s\n  %s\n", subject ? subject : "", subject ? ": " : "", problem,
            advice);
}

static void tell_of_stopped_roles(const GbInstance *instance)
{
    for (GbRole role = GB_ROLE_POSTGRES; role < GB_ROLE_COUNT; role++) {
        const char *name = instance_role_name(role);
        if (presence_is_running(instance, role) ||
            (role == GB_ROLE_POSTGRES && !instance_has_own_postgres(instance)))
            continue;

        tell(name, "it is not running, and the supervisor keeps trying to start it",
             arena_printf(instance->arena, "See why in %s/logs/%s.log.", instance->folder, name));
    }
}

static bool report_tenant(const GbInvocation *invocation, GbError *error)
{
    const char *login = instance_tenant_login(invocation->instance, invocation->tenant, error);
    if (!login)
        return false;

    tell_of_stopped_roles(invocation->instance);
    GbResult datasets;
    GbResult problems;
    GbCatalog *catalog = catalog_open(login, "gobble status");
    bool read = catalog_dataset_status(catalog, invocation->arena, &datasets, error) &&
                catalog_problems(catalog, invocation->arena, &problems, error);
    catalog_close(catalog);
    if (!read)
        return false;

    report_datasets(invocation, &datasets);
    for (size_t row = 0; row < problems.row_count; row++)
        tell(result_string(&problems, row, 0), result_string(&problems, row, 1),
             result_string(&problems, row, 2));
    return true;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const GbInstance *instance = invocation->instance;
    if (!instance_check_exists(instance, error))
        return false;

    /* A CSV file holds one table. */
    if (invocation->format != GB_FORMAT_CSV)
        report_roles(invocation);
    return report_tenant(invocation, error) && endpoints_check_health(instance, error);
}

const GbCommand status_command = {
    .name = "status",
    .summary = "Show the roles, each dataset's hot tail and sizes, and what is wrong",
    .reports = true,
    .example = "gobble status --format json",
    .run = run,
};
