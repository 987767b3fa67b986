#include <stdio.h>

#include "cli/commands.h"
#include "cli/commands/search.h"
#include "cli/script.h"
#include "common/clock.h"
#include "common/shutdown.h"

#define POLL_INTERVAL (250 * GB_MILLISECOND)

enum {
    DEFAULT_LIMIT = 10,
};

typedef struct {
    const GbInvocation *invocation;
    const char *login;
    GbCatalog *catalog;
    GbSearchSql sql;
    GbTail tail;
    GbReport *report;
} Follower;

static bool print_events(Follower *follower, const char *statements, GbError *error)
{
    return script_continue(follower->invocation, follower->login, statements, &follower->report,
                           error) &&
           (fflush(stdout) == 0 || error_from_errno(error, "cannot write to standard output"));
}

/* The tail starts from the very snapshot that the latest events are read under. */
static bool start(Follower *follower, uint64_t limit, GbError *error)
{
    GbArena *arena = follower->invocation->arena;
    GbCatalog *catalog = follower->catalog;
    if (!catalog_begin(catalog, error))
        return false;

    const char *sharing = catalog_share_snapshot(catalog, arena, error);
    bool started =
        sharing &&
        catalog_advance_tail(catalog, arena, follower->sql.table, &follower->tail, error) &&
        print_events(
            follower,
            arena_printf(arena, "%s %s", sharing, search_statement(arena, &follower->sql, limit)),
            error);
    return catalog_finish(catalog, started, error);
}

/* The search is translated anew, since these events may have brought columns that it looks into. */
static bool print_arrivals(Follower *follower, GbArena *arena, GbError *error)
{
    GbSearchSql sql;
    if (!search_translate(follower->invocation, follower->catalog, arena, &sql, error))
        return false;

    /* The report has its headings already. */
    sql.select_list = follower->sql.select_list;
    return print_events(follower, tail_statement(arena, &sql, &follower->tail), error);
}

static bool follow(Follower *follower, GbError *error)
{
    /* Each step needs the place that the one before has left. */
    GbArena *arenas[] = {arena_create(), arena_create()};
    bool working = true;
    for (size_t step = 0; working && !shutdown_wait(POLL_INTERVAL); step++) {
        GbArena *arena = arenas[step % 2];
        GbTail *tail = &follower->tail;
        arena_reset(arena);
        working = catalog_advance_tail(follower->catalog, arena, follower->sql.table, tail, error);
        if (working && tail->condition)
            working = print_arrivals(follower, arena, error);
    }
    arena_destroy(arenas[0]);
    arena_destroy(arenas[1]);
    return working;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    uint64_t limit = DEFAULT_LIMIT;
    if (!search_read_limit(invocation, &limit, error))
        return false;
    const char *login = instance_tenant_login(invocation->instance, invocation->tenant, error);
    if (!login)
        return false;

    Follower follower = {invocation, login, .catalog = catalog_open(login, "gobble tail")};
    bool followed =
        search_translate(invocation, follower.catalog, invocation->arena, &follower.sql, error) &&
        start(&follower, limit, error) && follow(&follower, error);
    catalog_close(follower.catalog);
    return followed || shutdown_requested();
}

static const GbOption options[] = {
    {"limit", "N", "First show the newest N that are there already (default: 10)"},
    GB_FIELDS_OPTION,
    {0},
};

const GbCommand tail_command = {
    .name = "tail",
    .summary = "Show the events that match a search as they arrive, until Ctrl-C",
    .operands = "DATASET [TERM...]",
    .min_operands = 1,
    .max_operands = GB_ANY_NUMBER,
    .operands_may_be_dashed = true,
    .options = options,
    .reports = true,
    .example = "gobble tail logs severity:error --fields event_time,host,message",
    .run = run,
};
