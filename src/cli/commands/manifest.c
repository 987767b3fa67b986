#include <stdio.h>

#include "catalog/history.h"
#include "cli/commands.h"

enum {
    /* The cells after these are too wide for a terminal. */
    TABLE_CELL_COUNT = 8,
};

static void report_files(const GbInvocation *invocation, const GbResult *files)
{
    size_t count =
        invocation->format == GB_FORMAT_TABLE ? TABLE_CELL_COUNT : GB_MANIFEST_CELL_COUNT;
    GbReport *report =
        report_start(invocation->arena, invocation->format, manifest_headings, count);

    for (size_t row = 0; row < files->row_count; row++) {
        const char *cells[GB_MANIFEST_CELL_COUNT];
        for (size_t column = 0; column < count; column++)
            cells[column] = result_string(files, row, column);
        report_row(report, cells);
    }
    report_finish(report);
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const char *login = instance_tenant_login(invocation->instance, invocation->tenant, error);
    if (!login)
        return false;

    const char *dataset = invocation->operands.items[0];
    const char *tag = invocation_option(invocation, "tag");
    GbResult files;
    bool has_hot_events = false;
    GbCatalog *catalog = catalog_open(login, "gobble manifest");
    bool read =
        catalog_has_hot_events(catalog, invocation->arena, dataset, tag, &has_hot_events, error) &&
        catalog_manifest(catalog, invocation->arena, dataset, tag, &files, error);
    catalog_close(catalog);
    if (!read)
        return false;

    report_files(invocation, &files);
    if (has_hot_events)
        fprintf(stderr, "Some events are in no file yet. `gobble seal %s` seals them.\n", dataset);
    return true;
}

static const GbOption options[] = {
    {"tag", "NAME", "The state of this tag instead of the present"},
    {0},
};

const GbCommand manifest_command = {
    .name = "manifest",
    .summary = "Print a dataset's files and hashes; as JSON or CSV, their statistics too",
    .operands = "DATASET",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .reports = true,
    .example = "gobble manifest logs --tag audit-2026 --format json",
    .run = run,
};
