/*
 * An instance is a folder: its settings, its secrets, and what its roles keep. This is how a
 * command or a role finds them. docs/operating.md lists what the folder holds.
 */
#pragma once

#include "instance/settings.h"

#define GB_DEFAULT_TENANT "main"

/* In the order of starting. */
typedef enum {
    GB_ROLE_SUPERVISOR,
    GB_ROLE_POSTGRES,
    GB_ROLE_WORKER,
    GB_ROLE_KEEPER,
    GB_ROLE_GATEWAY,
    GB_ROLE_COUNT,
} GbRole;

typedef struct {
    GbArena *arena;     /* holds all that the functions below return */
    const char *folder; /* absolute */
    GbSettings settings;
} GbInstance;

const char *instance_role_name(GbRole role);

/* Reads the folder's settings, then the GOBBLE_* variables. The folder need not exist. */
GbInstance *instance_open(GbArena *arena, const char *folder, GbError *error);

/* These fail, with a hint, if `gobble up` never ran in the folder, or is not running now. */
bool instance_check_exists(const GbInstance *instance, GbError *error);
bool instance_check_running(const GbInstance *instance, GbError *error);

/* Makes the folder if it is new, and keeps the settings for later runs. */
bool instance_create_folders(const GbInstance *instance, GbError *error);
bool instance_save_settings(const GbInstance *instance, GbError *error);

const char *instance_path(const GbInstance *instance, const char *relative);

/* As store_open takes it. */
const char *instance_store(const GbInstance *instance);

/* The worker's folder. */
const char *instance_cache(const GbInstance *instance);

/* False if it was given an existing server. */
bool instance_has_own_postgres(const GbInstance *instance);

/*
 * Logins, as libpq connection strings with their passwords. They fail, with a hint, if the
 * instance is not running. A role's login (gateway, keeper, worker) is the setting `catalog` if
 * that is given. A command that does a role's work borrows that role's login.
 */
const char *instance_role_login(const GbInstance *instance, GbRole role, GbError *error);
const char *instance_tenant_login(const GbInstance *instance, const char *tenant, GbError *error);
const char *instance_admin_login(const GbInstance *instance, GbError *error);

/* One of those, led to the catalog that has the tenant. NULL stays NULL. */
const char *instance_login_for(const GbInstance *instance, const char *login, const char *tenant);
