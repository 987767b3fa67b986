#include "cli/commands/search.h"

#include <stdio.h>

#include "cli/commands.h"
#include "cli/script.h"

enum {
    DEFAULT_LIMIT = 100,
};

bool search_translate(const GbInvocation *invocation, GbCatalog *catalog, GbArena *arena,
                      GbSearchSql *sql, GbError *error)
{
    GbBuffer terms = {.arena = arena};
    for (size_t i = 1; i < invocation->operands.count; i++)
        buffer_printf(&terms, "%s%s", i > 1 ? " " : "", invocation->operands.items[i]);

    GbSearchRequest search = {
        .dataset = invocation->operands.items[0],
        .search = buffer_string(&terms),
        .since = invocation_option(invocation, "since"),
        .until = invocation_option(invocation, "until"),
        .fields = invocation_option(invocation, "fields"),
    };
    if (!search.fields && invocation->format == GB_FORMAT_JSON)
        search.fields = "event_time,event_id,raw";
    return catalog_translate_search(catalog, arena, &search, sql, error);
}

bool search_read_limit(const GbInvocation *invocation, uint64_t *limit, GbError *error)
{
    if (!invocation_count(invocation, "limit", limit, error))
        return false;
    *limit = GB_MIN(*limit, (uint64_t)INT64_MAX);
    return true;
}

static bool print_events(const GbInvocation *invocation, const char *login, const char *statement,
                         GbError *error)
{
    bool has_rows;
    if (!script_run_noting_rows(invocation, login, statement, &has_rows, error))
        return false;
    if (!has_rows && invocation->operands.count > 1)
        fputs("No event matches. Words are sought in the message, if events have one. "
              "raw:word looks in every field.\n",
              stderr);
    return true;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    uint64_t limit = DEFAULT_LIMIT;
    if (!search_read_limit(invocation, &limit, error))
        return false;
    const char *login = instance_tenant_login(invocation->instance, invocation->tenant, error);
    if (!login)
        return false;

    GbSearchSql sql;
    GbCatalog *catalog = catalog_open(login, "gobble search");
    bool translated = search_translate(invocation, catalog, invocation->arena, &sql, error);
    catalog_close(catalog);
    if (!translated)
        return false;

    const char *statement = search_statement(invocation->arena, &sql, limit);
    if (!invocation_option(invocation, "sql"))
        return print_events(invocation, login, statement, error);
    puts(statement);
    return true;
}

static const GbOption options[] = {
    {"since", "TIME", "From this time, or from as long ago as 15m, 2h or 7d"},
    {"until", "TIME", "Up to this time"},
    {"limit", "N", "Show the newest N (default: 100)"},
    GB_FIELDS_OPTION,
    {"sql", NULL, "Print the SQL instead of running it"},
    {0},
};

const GbCommand search_command = {
    .name = "search",
    .summary = "Find events by words, \"phrases\", field:value, field>=5, -term and OR",
    .operands = "DATASET [TERM...]",
    .min_operands = 1,
    .max_operands = GB_ANY_NUMBER,
    .operands_may_be_dashed = true,
    .options = options,
    .reports = true,
    .example = "gobble search logs --since 2h 'timeout status_code>=500 -host:canary*'",
    .run = run,
};
