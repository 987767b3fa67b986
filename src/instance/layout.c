#include "instance/layout.h"

#include <libgen.h>
#include <stdlib.h>

#include "instance/files.h"
#include "instance/process.h"

static const char *program_folder(GbArena *arena, GbError *error)
{
    const char *program = process_program(arena, error);
    return program ? dirname(arena_strdup(arena, program)) : NULL;
}

/* NULL unless the program is installed and has this under PREFIX/lib/gobble. */
static const char *installed_path(GbArena *arena, const char *folder, const char *relative)
{
    const char *prefix = dirname(arena_strdup(arena, folder));
    const char *path = arena_printf(arena, "%s/lib/gobble/%s", prefix, relative);
    return files_exist(path) ? path : NULL;
}

bool layout_find_server(GbArena *arena, GbServerFiles *files, GbError *error)
{
    const char *folder = program_folder(arena, error);
    if (!folder)
        return false;

    const char *programs = getenv("GOBBLE_POSTGRES_BIN");
    programs = programs ? files_absolute(arena, programs) : installed_path(arena, folder, "bin");
    if (programs) {
        *files = (GbServerFiles){.programs = programs};
        return true;
    }

    const char *given = getenv("GOBBLE_EXTENSION_DIR");
    const char *extension = given ? files_absolute(arena, given) : folder;
    if (strchr(extension, ':')) {
        error_set(error, GB_ERROR_INVALID, "PostgreSQL cannot load an extension from %s",
                  extension);
        return error_hint(error, "Move it to a path without a colon.");
    }
    *files = (GbServerFiles){GOBBLE_DEPS_BIN, extension};
    return true;
}

void layout_name_authorities(GbArena *arena)
{
    const char *folder = program_folder(arena, &(GbError){0});
    const char *authorities = folder ? installed_path(arena, folder, "ssl/cacert.pem") : NULL;
    if (authorities)
        setenv("SSL_CERT_FILE", authorities, false);
}
