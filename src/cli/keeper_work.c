#include "cli/keeper_work.h"

#include "catalog/seals.h"
#include "catalog/databases.h"
#include "catalog/login.h"
#include "instance/secrets.h"
#include "instance/tenant.h"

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

/*
 * Work for a tenant that is not there would find nothing, and report that all is well. Only the
 * administrator can tell, and a keeper on its own has no such login.
 */
static bool check_tenant(const GbInstance *instance, const char *name, GbError *error)
{
    if (settings_text(&instance->settings, GB_SETTING_CATALOG))
        return true;

    GbTenant tenant;
    GbError ignored;
    GbCatalog *first = tenant_open_catalog(instance, NULL, &ignored);
    bool looked = first && catalog_find_tenant(first, instance->arena, name, &tenant, &ignored);
    catalog_close(first);
    if (!looked || tenant.exists)
        return true;

    error_set(error, GB_ERROR_NOT_FOUND, "there is no tenant \"%s\"", name);
    return secrets_suggest_tenant(instance, name, error);
}

bool keeper_work_run_for(const GbInvocation *invocation, const char *tenant, GbKeeperWork work,
                         GbError *error)
{
    const char *login = work.login;
    if (tenant) {
        if (!check_tenant(invocation->instance, tenant, error))
            return false;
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
