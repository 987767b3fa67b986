#include "instance/secrets.h"

#include <dirent.h>

#include "common/random.h"
#include "common/suggest.h"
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

static const char *nearest_tenant(const GbInstance *instance, const char *typed)
{
    DIR *listing = opendir(arena_printf(instance->arena, "%s/secrets", instance->folder));
    if (!listing)
        return NULL;

    GbSuggestion suggestion = {.typed = typed};
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        char *name = arena_strdup(instance->arena, entry->d_name);
        char *ending = strrchr(name, '.');
        if (ending && strcmp(ending, ".key") == 0) {
            *ending = '\0';
            suggestion_offer(&suggestion, name);
        }
    }
    closedir(listing);
    return suggestion.best;
}

bool secrets_suggest_tenant(const GbInstance *instance, const char *typed, GbError *error)
{
    const char *meant = nearest_tenant(instance, typed);
    if (meant && strcmp(meant, typed) != 0)
        return error_hint(error, "Did you mean \"%s\"?", meant);
    return error_hint(error, "`gobble tenant list` shows the tenants. "
                             "Check --tenant, GOBBLE_TENANT and --dir.");
}

static const char *read_secret(const GbInstance *instance, const char *path, const char *owner,
                               GbError *error)
{
    if (strchr(owner, '/') || !files_exist(path)) {
        error_set(error, GB_ERROR_NOT_FOUND, "the instance in %s keeps no login for \"%s\"",
                  instance->folder, owner);
        secrets_suggest_tenant(instance, owner, error);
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
    GbError ignored;
    const char *path = secrets_database_path(instance, tenant);
    return files_exist(path) ? read_secret(instance, path, tenant, &ignored) : NULL;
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
