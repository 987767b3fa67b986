#include "cli/role.h"

#include "common/log.h"
#include "common/shutdown.h"

const char *role_begin(const GbInstance *instance, GbRole role, GbError *error)
{
    log_set_role(instance_role_name(role));
    shutdown_watch_signals();

    const char *login = instance_role_login(instance, role, error);
    if (!login)
        error_hint(error, "Name a running instance with --dir, or a login with GOBBLE_CATALOG.");
    return login;
}
