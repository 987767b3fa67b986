#include "cli/commands.h"
#include "cli/script.h"

static bool run(const GbInvocation *invocation, GbError *error)
{
    const char *query = script_read(invocation, error);
    return query && script_run(invocation, query, error);
}

const GbCommand sql_command = {
    .name = "sql",
    .summary = "Run SQL as the tenant; \"-\" reads it from standard input",
    .operands = "QUERY",
    .min_operands = 1,
    .max_operands = 1,
    .reports = true,
    .example = "gobble sql --format csv 'SELECT severity, count(*) FROM logs GROUP BY 1'",
    .run = run,
};
