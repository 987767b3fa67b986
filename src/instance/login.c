#include "catalog/login.h"
#include "instance/endpoints.h"
#include "instance/instance.h"
#include "instance/secrets.h"

static const char *login_as(const GbInstance *instance, const char *user, GbError *error)
{
    if (!instance_check_running(instance, error))
        return NULL;

    const char *server = endpoints_server(instance, error);
    const char *password = server ? secrets_password(instance, user, error) : NULL;
    if (!password)
        return NULL;
    return login_as_user(instance->arena, server, user, password);
}

const char *instance_role_login(const GbInstance *instance, GbRole role, GbError *error)
{
    const char *given = settings_text(&instance->settings, GB_SETTING_CATALOG);
    return given ? given : login_as(instance, secrets_role_user(instance, role), error);
}

const char *instance_tenant_login(const GbInstance *instance, const char *tenant, GbError *error)
{
    /* The other logins that the folder keeps are no tenants. */
    if (bytes_start_with(bytes_of(tenant), bytes_of("gobble_"))) {
        error_set(error, GB_ERROR_NOT_FOUND, "there is no tenant \"%s\"", tenant);
        return NULL;
    }
    return instance_login_for(instance, login_as(instance, tenant, error), tenant);
}

const char *instance_login_for(const GbInstance *instance, const char *login, const char *tenant)
{
    if (!login)
        return NULL;
    return login_in_database(instance->arena, login, secrets_database(instance, tenant));
}

const char *instance_admin_login(const GbInstance *instance, GbError *error)
{
    const char *given = settings_text(&instance->settings, GB_SETTING_POSTGRES);
    return given ? given : login_as(instance, GB_ADMIN_USER, error);
}
