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

static void note_no_match(const GbInvocation *invocation, const GbSearchSql *sql)
{
    if (invocation_option(invocation, "since") || invocation_option(invocation, "until"))
        fputs("No event matches in this time range. Without --since and --until, all time is "
              "searched.\n",
              stderr);
    else
        fputs("No event matches.\n", stderr);

    if (sql->seeks_words)
        fputs("Words are sought in the message, if events have one. "
              "raw:word looks in every field.\n",
              stderr);
}

static bool print_events(const GbInvocation *invocation, const char *login, const GbSearchSql *sql,
                         uint64_t limit, GbError *error)
{
    uint64_t count;
    const char *statement = search_statement(invocation->arena, sql, limit);
    if (!script_run_counting_rows(invocation, login, statement, &count, error))
        return false;

    /* A note comes after the rows, also where both go to one file. */
    if (fflush(stdout) != 0)
        return error_from_errno(error, "cannot write to standard output");
    if (count == 0 && limit > 0)
        note_no_match(invocation, sql);
    if (count == limit && !invocation_option(invocation, "limit"))
        fprintf(stderr, "Stopped at the newest %d events. --limit N shows more.\n", DEFAULT_LIMIT);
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

    if (!invocation_option(invocation, "sql"))
        return print_events(invocation, login, &sql, limit, error);
    puts(search_statement(invocation->arena, &sql, limit));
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
