#include "cli/keeper_work.h"

#include "catalog/seals.h"
#include "catalog/databases.h"
#include "catalog/login.h"

bool keeper_work_run(const GbInvocation *invocation, GbKeeperWork work, GbError *error)
{
    const char *url = instance_store(invocation->instance);
    GbStore *store = store_open(url, error);
    if (!store)
        return false;

    GbDutyContext context = {
        .catalog = catalog_open(work.login, work.application),
        .store = store,
        .io = &(GbIo){0},
        .arena = arena_create(),
    };
    bool done =
        catalog_check_store(context.catalog, url, error) && work.take(work.state, &context, error);

    arena_destroy(context.arena);
    catalog_close(context.catalog);
    store_close(store);
    return done;
}

bool keeper_work_run_for(const GbInvocation *invocation, const char *tenant, GbKeeperWork work,
                         GbError *error)
{
    const char *login = work.login;
    if (tenant) {
        work.login = instance_login_for(invocation->instance, login, tenant);
        return keeper_work_run(invocation, work, error);
    }

    GbDatabaseNames databases = {0};
    GbCatalog *first = catalog_open(login, work.application);
    bool done = catalog_list_databases(first, invocation->arena, &databases, error);
    catalog_close(first);

    for (size_t i = 0; done && i < databases.count; i++) {
        work.login = login_in_database(invocation->arena, login, databases.items[i]);
        done = keeper_work_run(invocation, work, error);
    }
    return done;
}
