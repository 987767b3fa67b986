#include "instance/provision.h"

#include "catalog/setup.h"
#include "catalog/databases.h"
#include "common/failpoint.h"
#include "instance/cluster.h"
#include "instance/tenant.h"
#include "instance/secrets.h"
#include "store/store.h"

#define APPLICATION "gobble up"

static const struct {
    GbRole role;
    const char *rights;
} role_rights[] = {
    {GB_ROLE_GATEWAY, GB_GATEWAY_ROLE},
    {GB_ROLE_KEEPER, GB_KEEPER_ROLE},
    {GB_ROLE_WORKER, GB_WORKER_ROLE},
};

static bool ensure_database(const GbInstance *instance, const char *admin, GbError *error)
{
    /* Of two values for one keyword, libpq takes the last. */
    GbCatalog *server =
        catalog_open(arena_printf(instance->arena, "%s dbname=postgres", admin), APPLICATION);
    bool ensured = catalog_ensure_database(server, GB_CLUSTER_DATABASE, error);
    catalog_close(server);
    return ensured;
}

static bool ensure_role_logins(const GbInstance *instance, GbCatalog *catalog, GbError *error)
{
    for (size_t i = 0; i < COUNT_OF(role_rights); i++) {
        const char *user = secrets_role_user(instance, role_rights[i].role);
        const char *password = secrets_ensure_password(instance, user, error);
        if (!password || !catalog_set_login(catalog, role_rights[i].rights, user, password, error))
            return false;
    }
    return true;
}

/* Or else a slip of --store would split the segments between two places. */
static bool check_store_has_moved(const GbInstance *instance, GbCatalog *catalog, GbError *error)
{
    const char *url = instance_store(instance);
    const char *key = NULL;
    if (!catalog_proof_of_move(catalog, instance->arena, url, &key, error))
        return false;
    if (!key)
        return true;

    uint64_t size = 0;
    GbStore *store = store_open(url, error);
    bool has_moved = store && store_size(store, key, &size, &(GbIo){0}, error);
    store_close(store);
    if (has_moved)
        return true;

    error_prefix(error, "cannot change the store to %s", url);
    return error_hint(error, "Copy all the objects there first, or keep the old store.");
}

bool instance_install_catalog(const GbInstance *instance, GbCatalog *catalog, GbError *error)
{
    if (!catalog_connect(catalog, error))
        return false;
    if (!catalog_install(catalog, error))
        return error_context(error, "cannot install the extension");
    return check_store_has_moved(instance, catalog, error) &&
           catalog_set_store(catalog, instance_store(instance), error) &&
           failpoint("up.after_install", error);
}

/* Each has its own record of the store, and may be a copy. */
static bool install_the_others(const GbInstance *instance, GbCatalog *first, GbError *error)
{
    GbDatabaseNames databases = {0};
    bool installed = catalog_list_databases(first, instance->arena, &databases, error);
    for (size_t i = 1; installed && i < databases.count; i++) {
        GbCatalog *other = tenant_open_catalog(instance, databases.items[i], error);
        installed = other && instance_install_catalog(instance, other, error);
        catalog_close(other);
    }
    return installed;
}

bool instance_provision(const GbInstance *instance, GbError *error)
{
    const char *admin = instance_admin_login(instance, error);
    if (!admin || (instance_has_own_postgres(instance) && !ensure_database(instance, admin, error)))
        return false;

    GbCatalog *catalog = catalog_open(admin, APPLICATION);
    GbTenant tenant;
    bool provisioned =
        instance_install_catalog(instance, catalog, error) &&
        install_the_others(instance, catalog, error) &&
        ensure_role_logins(instance, catalog, error) &&
        tenant_provision(instance, catalog, GB_DEFAULT_TENANT, false, &tenant, error);
    catalog_close(catalog);
    return provisioned;
}
