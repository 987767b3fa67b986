#include "instance/tenant.h"

#include "catalog/keys.h"
#include "catalog/login.h"
#include "common/failpoint.h"
#include "instance/files.h"
#include "instance/provision.h"
#include "instance/secrets.h"

GbCatalog *tenant_open_catalog(const GbInstance *instance, const char *database, GbError *error)
{
    const char *admin = instance_admin_login(instance, error);
    if (!admin)
        return NULL;
    return catalog_open(login_in_database(instance->arena, admin, database), "gobble admin");
}

static bool write_line(const GbInstance *instance, const char *path, const char *line,
                       GbError *error)
{
    return files_write(instance->arena, path, arena_printf(instance->arena, "%s\n", line), error);
}

static bool ensure_key(const GbInstance *instance, GbCatalog *catalog, const char *name,
                       GbError *error)
{
    bool is_live = false;
    const char *kept = secrets_key(instance, name, error);
    if (kept ? !catalog_key_is_live(catalog, instance->arena, kept, &is_live, error)
             : error->kind != GB_ERROR_NOT_FOUND)
        return false;
    if (is_live)
        return true;

    GbKeyTerms terms = {.scopes = "admin", .name = "gobble env"};
    GbNewKey key;
    return catalog_issue_key(catalog, instance->arena, name, &terms, &key, error) &&
           failpoint("up.before_key_saved", error) &&
           write_line(instance, secrets_key_path(instance, name), key.secret, error);
}

/* The catalog has accepted the name by now, so it is safe in a path. */
static bool ensure_secrets(const GbInstance *instance, GbCatalog *catalog, const char *name,
                           GbError *error)
{
    const char *password = secrets_ensure_password(instance, name, error);
    return password &&
           catalog_set_tenant_password(catalog, instance->arena, name, password, error) &&
           ensure_key(instance, catalog, name, error);
}

static bool provision_apart(const GbInstance *instance, GbCatalog *first, const char *name,
                            GbTenant *tenant, GbError *error)
{
    if (!catalog_reserve_database(first, instance->arena, name, tenant, error))
        return false;

    GbCatalog *own = tenant_open_catalog(instance, tenant->database, error);
    bool provisioned =
        own && instance_install_catalog(instance, own, error) &&
        catalog_move_in(own, name, tenant, error) && failpoint("tenant.moved_in", error) &&
        catalog_open_database(first, name, error) &&
        write_line(instance, secrets_database_path(instance, name), tenant->database, error) &&
        ensure_secrets(instance, own, name, error);
    catalog_close(own);
    return provisioned;
}

bool tenant_provision(const GbInstance *instance, GbCatalog *first, const char *name,
                      bool has_own_database, GbTenant *tenant, GbError *error)
{
    if (!catalog_find_tenant(first, instance->arena, name, tenant, error))
        return false;
    if (has_own_database || tenant->database)
        return provision_apart(instance, first, name, tenant, error);
    return catalog_create_tenant(first, name, error) &&
           ensure_secrets(instance, first, name, error);
}

bool tenant_remove_secrets(const GbInstance *instance, const char *name, GbError *error)
{
    return files_remove(secrets_key_path(instance, name), error) &&
           files_remove(secrets_password_path(instance, name), error) &&
           files_remove(secrets_database_path(instance, name), error);
}
