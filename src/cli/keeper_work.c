#include "cli/keeper_work.h"

#include "catalog/seals.h"

bool keeper_work_run(const GbInvocation *invocation, const char *login, const char *application,
                     GbKeeperWork *work, GbError *error)
{
    const char *url = instance_store(invocation->instance);
    GbStore *store = store_open(url, error);
    if (!store)
        return false;

    GbDutyContext context = {
        .catalog = catalog_open(login, application),
        .store = store,
        .io = &(GbIo){0},
        .arena = arena_create(),
    };
    bool done =
        catalog_check_store(context.catalog, url, error) && work(invocation, &context, error);

    arena_destroy(context.arena);
    catalog_close(context.catalog);
    store_close(store);
    return done;
}
