#include "instance/secrets.h"

#include "common/random.h"
#include "instance/files.h"

enum {
    PASSWORD_BYTES = 24,
};

const char *secrets_role_user(const GbInstance *instance, GbRole role)
{
    return arena_printf(instance->arena, "gobble_%s_login", instance_role_name(role));
}

const char *secrets_password_path(const GbInstance *instance, const char *user)
{
    return arena_printf(instance->arena, "%s/secrets/%s.password", instance->folder, user);
}

const char *secrets_key_path(const GbInstance *instance, const char *tenant)
{
    return arena_printf(instance->arena, "%s/secrets/%s.key", instance->folder, tenant);
}

const char *secrets_database_path(const GbInstance *instance, const char *tenant)
{
    return arena_printf(instance->arena, "%s/secrets/%s.database", instance->folder, tenant);
}

static const char *read_secret(const GbInstance *instance, const char *path, const char *owner,
                               GbError *error)
{
    if (strchr(owner, '/') || !files_exist(path)) {
        error_set(error, GB_ERROR_NOT_FOUND, "the instance in %s keeps no login for \"%s\"",
                  instance->folder, owner);
        error_hint(error, "Check --tenant and --dir.");
        return NULL;
    }
    return files_read(instance->arena, path, error);
}

const char *secrets_password(const GbInstance *instance, const char *user, GbError *error)
{
    return read_secret(instance, secrets_password_path(instance, user), user, error);
}

const char *secrets_key(const GbInstance *instance, const char *tenant, GbError *error)
{
    return read_secret(instance, secrets_key_path(instance, tenant), tenant, error);
}

const char *secrets_database(const GbInstance *instance, const char *tenant)
{
    GbError absent;
    return read_secret(instance, secrets_database_path(instance, tenant), tenant, &absent);
}

const char *secrets_ensure_password(const GbInstance *instance, const char *user, GbError *error)
{
    GbArena *arena = instance->arena;
    const char *path = secrets_password_path(instance, user);
    if (!files_exist(path)) {
        const char *line = arena_printf(arena, "%s\n", random_secret(arena, PASSWORD_BYTES));
        if (!files_write(arena, path, line, error))
            return NULL;
    }
    return secrets_password(instance, user, error);
}
