#include "instance/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/disk.h"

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

bool files_make_folder(const char *path, mode_t mode, GbError *error)
{
    return disk_make_folders(path, mode) || error_from_errno(error, "cannot create %s", path);
}

const char *files_read_rest(GbArena *arena, FILE *file, const char *name, GbError *error)
{
    GbBuffer text = {.arena = arena};
    while (!feof(file) && !ferror(file))
        text.length += fread(buffer_reserve(&text, BUFSIZ), 1, BUFSIZ, file);
    if (ferror(file)) {
        error_from_errno(error, "cannot read %s", name);
        return NULL;
    }

    if (text.length > 0 && text.data[text.length - 1] == '\n')
        text.length--;
    return buffer_string(&text);
}

const char *files_read(GbArena *arena, const char *path, GbError *error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        bool missing = errno == ENOENT;
        error_from_errno(error, "cannot read %s", path);
        error->kind = missing ? GB_ERROR_NOT_FOUND : GB_ERROR_IO;
        return NULL;
    }

    const char *text = files_read_rest(arena, file, path, error);
    fclose(file);
    return text;
}

bool files_rename(const char *from, const char *to, GbError *error)
{
    return (rename(from, to) == 0 && disk_sync_parent(to)) ||
           error_from_errno(error, "cannot rename %s to %s", from, to);
}

bool files_write(GbArena *arena, const char *path, const char *text, GbError *error)
{
    const char *draft = arena_printf(arena, "%s.new", path);
    int file = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return error_from_errno(error, "cannot write %s", path);

    bool written = (disk_write_at(file, bytes_of(text), 0) && fsync(file) == 0) ||
                   error_from_errno(error, "cannot write %s", path);
    close(file);
    return written && files_rename(draft, path, error);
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
