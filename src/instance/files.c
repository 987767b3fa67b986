#include "instance/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/buffer.h"

const char *files_absolute(GbArena *arena, const char *path)
{
    char current[PATH_MAX];
    if (path[0] == '/' || !getcwd(current, sizeof(current)))
        return arena_strdup(arena, path);
    return arena_printf(arena, "%s/%s", current, strncmp(path, "./", 2) == 0 ? path + 2 : path);
}

bool files_exist(const char *path)
{
    return access(path, F_OK) == 0;
}

bool files_make_folder(GbArena *arena, const char *path, GbError *error)
{
    char *prefix = arena_printf(arena, "%s/", path);
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0700) != 0 && errno != EEXIST)
            return error_from_errno(error, "cannot create %s", prefix);
        *slash = '/';
    }
    return true;
}

const char *files_read(GbArena *arena, const char *path, GbError *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        bool missing = errno == ENOENT;
        error_from_errno(error, "cannot read %s", path);
        error->kind = missing ? GB_ERROR_NOT_FOUND : GB_ERROR_IO;
        return NULL;
    }

    GbBuffer text = {.arena = arena};
    ssize_t got;
    while ((got = read(file, buffer_reserve(&text, BUFSIZ), BUFSIZ)) > 0)
        text.length += (size_t)got;
    if (got < 0)
        error_from_errno(error, "cannot read %s", path);
    close(file);

    if (text.length > 0 && text.data[text.length - 1] == '\n')
        text.length--;
    return got < 0 ? NULL : buffer_string(&text);
}

bool files_rename(GbArena *arena, const char *from, const char *to, GbError *error)
{
    if (rename(from, to) != 0)
        return error_from_errno(error, "cannot rename %s to %s", from, to);

    const char *parent = dirname(arena_strdup(arena, to));
    int folder = open(parent, O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return error_from_errno(error, "cannot open %s", parent);

    bool synced = fsync(folder) == 0 || error_from_errno(error, "cannot sync %s", parent);
    close(folder);
    return synced;
}

bool files_write(GbArena *arena, const char *path, const char *text, GbError *error)
{
    const char *draft = arena_printf(arena, "%s.new", path);
    int file = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return error_from_errno(error, "cannot write %s", path);

    bool written = (dprintf(file, "%s", text) >= 0 && fsync(file) == 0) ||
                   error_from_errno(error, "cannot write %s", path);
    close(file);
    return written && files_rename(arena, draft, path, error);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

bool files_remove(const char *path, GbError *error)
{
    if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        return error_from_errno(error, "cannot remove %s", path);
    return true;
}
