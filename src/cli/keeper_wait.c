#include "cli/keeper_wait.h"

#include "catalog/journal.h"
#include "catalog/synopses.h"
#include "common/clock.h"

#define FIRST_PAUSE (5 * GB_MILLISECOND)
#define LONGEST_PAUSE (100 * GB_MILLISECOND)

/* Long enough for a keeper that died to be restarted. */
#define KEEPER_PATIENCE (10 * GB_SECOND)

bool keeper_wait_begin(const GbInvocation *invocation, const char *application, GbKeeperWait *wait,
                       GbError *error)
{
    const char *login = instance_tenant_login(invocation->instance, invocation->tenant, error);
    if (!login)
        return false;

    *wait = (GbKeeperWait){
        .catalog = catalog_open(login, application),
        .arena = invocation->arena,
        .dataset = invocation->operands.items[0],
        .keeper_seen_at = clock_monotonic(),
        .pause = FIRST_PAUSE,
    };
    return true;
}

bool keeper_wait_pause(GbKeeperWait *wait, bool keeper_is_running, GbError *error)
{
    if (keeper_is_running)
        wait->keeper_seen_at = clock_monotonic();
    if (clock_monotonic() - wait->keeper_seen_at > KEEPER_PATIENCE) {
        error_fill(error, GB_ERROR_UNAVAILABLE, "no keeper is running");
        return error_hint(error,
                          "Start one with `gobble up` or `gobble keeper`; it will do this then.");
    }

    clock_sleep(wait->pause);
    wait->pause = GB_MIN(2 * wait->pause, LONGEST_PAUSE);
    return true;
}

bool keeper_wait_until_settled(GbKeeperWait *wait, GbError *error)
{
    int64_t since = 0;
    wait->pause = FIRST_PAUSE;
    do {
        bool is_pending = false;
        if (!catalog_request_merge(wait->catalog, wait->arena, wait->dataset, &is_pending, error) ||
            (!is_pending && !catalog_request_journal(wait->catalog, wait->arena, wait->dataset,
                                                     &since, &is_pending, error)))
            return false;
        if (!is_pending)
            return true;
    } while (keeper_wait_pause(wait, true, error));
    return false;
}
