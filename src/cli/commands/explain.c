#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "catalog/search.h"
#include "cli/commands.h"
#include "cli/script.h"
#include "common/quantity.h"

enum {
    BAR_WIDTH = 30,
};

static const GbHeading headings[GB_FUNNEL_CELL_COUNT] = {
    {.name = "scan", .kind = GB_CELL_NUMBER},
    {.name = "dataset"},
    {.name = "step"},
    {.name = "amount", .kind = GB_CELL_NUMBER},
    {.name = "total", .kind = GB_CELL_NUMBER},
    {.name = "unit"},
};

static const char *with_unit(GbArena *arena, const char *count, const char *unit)
{
    if (strcmp(unit, "bytes") != 0)
        return count;
    return quantity_format_size(arena, strtoull(count, NULL, 10));
}

/* Whatever is left at all gets a mark. */
static void print_bar(double amount, double total)
{
    int filled = total > 0 ? (int)ceil(BAR_WIDTH * fmin(amount / total, 1)) : 0;
    for (int i = 0; i < BAR_WIDTH; i++)
        fputs(i < filled ? "█" : "·", stdout);
}

static void print_step(GbArena *arena, const GbResult *steps, size_t row)
{
    const char *step = result_string(steps, row, GB_FUNNEL_STEP);
    const char *amount = result_string(steps, row, GB_FUNNEL_AMOUNT);
    const char *total = result_string(steps, row, GB_FUNNEL_TOTAL);
    const char *unit = result_string(steps, row, GB_FUNNEL_UNIT);

    if (!amount) {
        printf("  %s\n", step);
    } else if (!total) {
        printf("  %-25s%s\n", step, amount);
    } else {
        printf("  %-25s", step);
        print_bar(strtod(amount, NULL), strtod(total, NULL));
        printf("  %s of %s\n", with_unit(arena, amount, unit), with_unit(arena, total, unit));
    }
}

static void print_funnels(GbArena *arena, const GbResult *steps)
{
    if (steps->row_count == 0)
        puts("The query reads no dataset.");

    for (size_t row = 0; row < steps->row_count; row++) {
        if (row == 0 || !bytes_equal(result_bytes(steps, row, GB_FUNNEL_SCAN),
                                     result_bytes(steps, row - 1, GB_FUNNEL_SCAN)))
            printf("%sScan of %s\n", row ? "\n" : "", result_string(steps, row, GB_FUNNEL_DATASET));
        print_step(arena, steps, row);
    }
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const char *query = script_read(invocation, error);
    const char *login =
        query ? instance_tenant_login(invocation->instance, invocation->tenant, error) : NULL;
    if (!login)
        return false;

    GbResult steps;
    GbCatalog *catalog = catalog_open(login, "gobble explain");
    bool explained = catalog_funnel(catalog, invocation->arena, query, &steps, error);
    catalog_close(catalog);
    if (!explained)
        return script_suggest_dataset(invocation, login, error);

    if (invocation->format == GB_FORMAT_TABLE) {
        print_funnels(invocation->arena, &steps);
        return true;
    }
    GbReport *report =
        report_start(invocation->arena, invocation->format, headings, COUNT_OF(headings));
    report_result(report, &steps);
    report_finish(report);
    return true;
}

const GbCommand explain_command = {
    .name = "explain",
    .summary = "Run a query, and show how little of the data it had to read",
    .operands = "QUERY",
    .min_operands = 1,
    .max_operands = 1,
    .reports = true,
    .example = "gobble search logs --sql status_code:503 | gobble explain -",
    .run = run,
};
