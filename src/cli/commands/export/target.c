#include "cli/commands/export/target.h"

#include <sys/stat.h>
#include <unistd.h>

static bool fail(const GbExportTarget *target, GbError *error)
{
    return error_from_errno(error, "cannot write to %s", target->name);
}

bool target_open(GbArena *arena, const char *path, GbExportTarget *target, GbError *error)
{
    *target = (GbExportTarget){.file = stdout, .name = "standard output"};
    if (!path || strcmp(path, "-") == 0)
        return true;

    /* A rename would replace a link, a pipe or a device, rather than write to it. */
    struct stat old;
    bool exists = lstat(path, &old) == 0;
    target->name = path;
    if (!exists || S_ISREG(old.st_mode))
        target->draft = arena_printf(arena, "%s.%d.part", path, (int)getpid());

    target->file = target->draft ? fopen(target->draft, "wx") : fopen(path, "w");
    if (!target->file)
        return fail(target, error);
    if (exists && target->draft)
        fchmod(fileno(target->file), old.st_mode & ACCESSPERMS);
    return true;
}

bool target_write(const GbExportTarget *target, GbBytes bytes, GbError *error)
{
    return bytes.length == 0 || fwrite(bytes.data, bytes.length, 1, target->file) == 1 ||
           fail(target, error);
}

bool target_close(const GbExportTarget *target, bool is_whole, GbError *error)
{
    if (target->file != stdout && fclose(target->file) != 0 && is_whole)
        is_whole = fail(target, error);
    if (!target->draft)
        return is_whole;

    if (is_whole && rename(target->draft, target->name) != 0)
        is_whole = fail(target, error);
    if (!is_whole)
        unlink(target->draft);
    return is_whole;
}
