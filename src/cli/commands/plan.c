#include <stdio.h>

#include "catalog/read_plans.h"
#include "cli/commands.h"

static bool print_plan(const GbInvocation *invocation, GbCatalog *catalog, const char *plan,
                       GbError *error)
{
    if (invocation->format == GB_FORMAT_JSON) {
        puts(plan);
        return true;
    }

    GbResult pieces;
    if (!catalog_plan_pieces(catalog, invocation->arena, plan, &pieces, error))
        return false;

    GbReport *report = report_start(invocation->arena, invocation->format, plan_piece_headings,
                                    GB_PLAN_PIECE_CELL_COUNT);
    report_result(report, &pieces);
    report_finish(report);
    return true;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    GbNames columns = invocation_names(invocation, "columns");
    GbPlanRequest request = {
        .dataset = invocation->operands.items[0],
        .columns = columns.items,
        .column_count = columns.count,
        .predicate = invocation_option(invocation, "where"),
        .as_of = invocation_option(invocation, "as-of"),
    };
    const char *login = instance_tenant_login(invocation->instance, invocation->tenant, error);
    if (!login || !invocation_duration(invocation, "expires", &request.lifetime, error))
        return false;

    GbCatalog *catalog = catalog_open(login, "gobble plan");
    const char *plan = catalog_read_plan(catalog, invocation->arena, &request, error);
    bool printed = plan && print_plan(invocation, catalog, plan, error);
    catalog_close(catalog);
    return printed;
}

static const GbOption options[] = {
    {"columns", "NAMES", "Columns or JSON Pointers, with commas (default: every column)"},
    {"where", "SQL", "A condition on the dataset's columns"},
    {"as-of", "WHEN", "A time or a tag, instead of the present"},
    {"expires", "DURATION", "How long its files are kept for it (default: 15m)"},
    {0},
};

const GbCommand plan_command = {
    .name = "plan",
    .summary = "Print what another engine must read for a query; as JSON, the whole read plan",
    .operands = "DATASET",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .reports = true,
    .example = "gobble plan logs --columns host,message --where 'status_code >= 500' --format json",
    .run = run,
};
