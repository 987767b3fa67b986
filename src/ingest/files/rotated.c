#include "ingest/files/rotated.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_compression_ending(const char *ending)
{
    return strcmp(ending, "") == 0 || strcmp(ending, ".gz") == 0 || strcmp(ending, ".zst") == 0;
}

/* Whether the name is the log's with a number or a date put in after its first `split` bytes. */
static bool has_number_at(const char *name, const char *log, size_t split)
{
    if (strncmp(name, log, split) != 0 || strspn(name + split, ".-_") == 0)
        return false;

    const char *number = name + split;
    size_t length = strspn(number, "0123456789.-_:T");
    while (length > 0 && (number[length - 1] < '0' || number[length - 1] > '9'))
        length--;

    size_t extension_length = strlen(log + split);
    return length > 0 && strncmp(number + length, log + split, extension_length) == 0 &&
           is_compression_ending(number + length + extension_length);
}

/* Until the plain file is gone, a compressed one is only its copy, and perhaps half written. */
static bool is_being_compressed(GbArena *arena, const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && is_compression_ending(ending) &&
           access(arena_copy(arena, (GbBytes){path, (size_t)(ending - path)}).data, F_OK) == 0;
}

/* Of two that were written in one tick, app.log.1 is newer than app.log.2. */
static int compare_newest_first(const void *left, const void *right)
{
    const GbRotatedFile *a = left;
    const GbRotatedFile *b = right;
    if (a->modified.tv_sec != b->modified.tv_sec)
        return GB_COMPARE(b->modified.tv_sec, a->modified.tv_sec);
    if (a->modified.tv_nsec != b->modified.tv_nsec)
        return GB_COMPARE(b->modified.tv_nsec, a->modified.tv_nsec);
    return strverscmp(a->path, b->path);
}

GbRotatedFiles rotated_files_find(GbArena *arena, const char *path)
{
    const char *log = basename(path);
    const char *folder = arena_copy(arena, (GbBytes){path, (size_t)(log - path)}).data;
    const char *extension = strrchr(log, '.');

    GbRotatedFiles files = {0};
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing)
        return files;

    for (const struct dirent *entry; (entry = readdir(listing));) {
        bool ends_in_number = has_number_at(entry->d_name, log, strlen(log));
        if (!ends_in_number &&
            !(extension && has_number_at(entry->d_name, log, (size_t)(extension - log))))
            continue;

        const char *found = arena_printf(arena, "%s%s", folder, entry->d_name);
        struct stat status;
        if (stat(found, &status) == 0 && S_ISREG(status.st_mode) &&
            !is_being_compressed(arena, found))
            ARRAY_PUSH(arena, &files, (GbRotatedFile){found, status.st_mtim, ends_in_number});
    }
    closedir(listing);

    if (files.count > 1)
        qsort(files.items, files.count, sizeof(GbRotatedFile), compare_newest_first);
    return files;
}
