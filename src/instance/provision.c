#include "instance/provision.h"

#include "catalog/setup.h"
#include "catalog/tenants.h"
#include "common/failpoint.h"
#include "instance/cluster.h"
#include "instance/files.h"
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

bool instance_provision_tenant(const GbInstance *instance, GbCatalog *catalog, const char *tenant,
                               GbError *error)
{
    GbArena *arena = instance->arena;
    const char *password = secrets_ensure_password(instance, tenant, error);
    if (!password || !catalog_ensure_tenant(catalog, tenant, password, error))
        return false;

    GbCaller caller;
    const char *key = secrets_key(instance, tenant, error);
    if (key && catalog_authenticate(catalog, arena, bytes_of(key), &caller, error))
        return true;
    if (error->kind != GB_ERROR_NOT_FOUND && error->kind != GB_ERROR_UNAUTHORIZED)
        return false;

    key = catalog_create_key(catalog, arena, tenant, error);
    return key && failpoint("up.before_key_saved", error) &&
           files_write(arena, secrets_key_path(instance, tenant), arena_printf(arena, "%s\n", key),
                       error);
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

static bool install(const GbInstance *instance, GbCatalog *catalog, GbError *error)
{
    if (!catalog_connect(catalog, error))
        return false;
    if (!catalog_install(catalog, error))
        return error_context(error, "cannot install the extension");
    return check_store_has_moved(instance, catalog, error) &&
           catalog_set_store(catalog, instance_store(instance), error) &&
           failpoint("up.after_install", error);
}

bool instance_provision(const GbInstance *instance, GbError *error)
{
    const char *admin = instance_admin_login(instance, error);
    if (!admin || (instance_has_own_postgres(instance) && !ensure_database(instance, admin, error)))
        return false;

    GbCatalog *catalog = catalog_open(admin, APPLICATION);
    bool provisioned = install(instance, catalog, error) &&
                       ensure_role_logins(instance, catalog, error) &&
                       instance_provision_tenant(instance, catalog, GB_DEFAULT_TENANT, error);
    catalog_close(catalog);
    return provisioned;
}
