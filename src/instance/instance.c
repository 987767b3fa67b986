#include "instance/instance.h"

#include "instance/files.h"
#include "instance/presence.h"

const char *instance_role_name(GbRole role)
{
    static const char *const names[GB_ROLE_COUNT] = {
        [GB_ROLE_SUPERVISOR] = "supervisor", [GB_ROLE_POSTGRES] = "postgres",
        [GB_ROLE_WORKER] = "worker",         [GB_ROLE_KEEPER] = "keeper",
        [GB_ROLE_GATEWAY] = "gateway",
    };
    return names[role];
}

const char *instance_path(const GbInstance *instance, const char *relative)
{
    return arena_printf(instance->arena, "%s/%s", instance->folder, relative);
}

static bool read_settings(GbInstance *instance, GbError *error)
{
    const char *path = instance_path(instance, "settings");
    const char *text = files_read(instance->arena, path, error);
    if (!text)
        return error->kind == GB_ERROR_NOT_FOUND;

    return settings_parse(instance->arena, &instance->settings, text, error) ||
           error_context(error, "%s", path);
}

GbInstance *instance_open(GbArena *arena, const char *folder, GbError *error)
{
    GbInstance *instance = ARENA_NEW(arena, GbInstance);
    instance->arena = arena;
    instance->folder = files_absolute(arena, folder);

    bool read = read_settings(instance, error) &&
                settings_read_variables(arena, &instance->settings, error);
    return read ? instance : NULL;
}

bool instance_check_exists(const GbInstance *instance, GbError *error)
{
    if (files_exist(instance_path(instance, "settings")))
        return true;

    error_set(error, GB_ERROR_NOT_FOUND, "there is no instance in %s", instance->folder);
    return error_hint(error, "Start one with `gobble up --detach`, or name its folder with --dir.");
}

bool instance_check_running(const GbInstance *instance, GbError *error)
{
    if (presence_is_running(instance, GB_ROLE_SUPERVISOR))
        return true;
    if (!instance_check_exists(instance, error))
        return false;

    error_set(error, GB_ERROR_UNAVAILABLE, "the instance in %s is not running", instance->folder);
    return error_hint(error, "Start it with `gobble up --detach`.");
}

bool instance_create_folders(const GbInstance *instance, GbError *error)
{
    /* PostgreSQL may run as another user, who must pass through to its own folder. */
    if (!files_make_folder(instance->folder, 0711, error))
        return false;

    static const char *const folders[] = {"logs", "run", "secrets", "store"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (!files_make_folder(instance_path(instance, folders[i]), 0700, error))
            return false;
    }
    return true;
}

bool instance_save_settings(const GbInstance *instance, GbError *error)
{
    GbBuffer text = {.arena = instance->arena};
    buffer_append_string(&text, "# What `gobble up` was given. `gobble up --help` lists it all.\n");
    settings_print(&text, &instance->settings);
    return files_write(instance->arena, instance_path(instance, "settings"), buffer_string(&text),
                       error);
}

const char *instance_store(const GbInstance *instance)
{
    const char *store = settings_text(&instance->settings, GB_SETTING_STORE);
    return store ? store : instance_path(instance, "store");
}

const char *instance_cache(const GbInstance *instance)
{
    const char *cache = settings_text(&instance->settings, GB_SETTING_CACHE);
    return cache ? cache : instance_path(instance, "cache");
}

bool instance_has_own_postgres(const GbInstance *instance)
{
    return !settings_text(&instance->settings, GB_SETTING_POSTGRES);
}
