#include "common/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <linux/limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool disk_read_at(int descriptor, char *into, size_t length, uint64_t offset)
{
    for (size_t done = 0; done < length;) {
        ssize_t count = pread(descriptor, into + done, length - done, (off_t)(offset + done));
        if (count == 0)
            errno = ENODATA;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool disk_write_at(int descriptor, GbBytes bytes, uint64_t offset)
{
    for (size_t done = 0; done < bytes.length;) {
        ssize_t count =
            pwrite(descriptor, bytes.data + done, bytes.length - done, (off_t)(offset + done));
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool disk_sync_parent(const char *path)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof(copy), "%s", path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return false;

    bool synced = fsync(folder) == 0;
    close(folder);
    return synced;
}

bool disk_make_folders(const char *path, mode_t mode)
{
    int made = mkdir(path, mode);
    if (made != 0 && errno == ENOENT && path[0] != '\0') {
        char copy[PATH_MAX];
        snprintf(copy, sizeof(copy), "%s", path);
        const char *parent = dirname(copy);
        if (!disk_make_folders(parent, mode))
            return false;
        made = mkdir(path, mode);
    }
    return made == 0 ? disk_sync_parent(path) : errno == EEXIST;
}
