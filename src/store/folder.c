/* A store in a local folder: an object is the file that its key names. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <linux/limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/disk.h"
#include "store/driver.h"

/* Follows an object's name while it is written. Deleting the object removes this too. */
#define PARTIAL_SUFFIX ".partial"

enum {
    PAGE_SIZE_LIMIT = 1000,
};

typedef struct {
    char text[PATH_MAX];
} Path;

typedef struct {
    const char *root;
    GbListVisitor *visit;
    void *context;
    GbArena *arena; /* of the page */
    GbListing page;
} Walk;

static Path path_of(const char *root, const char *key, const char *suffix)
{
    Path path;
    snprintf(path.text, sizeof(path.text), "%s/%s%s", root, key, suffix);
    return path;
}

static void *folder_open(GbArena *arena, const char *location, GbError *error)
{
    size_t longest = PATH_MAX - GB_STORE_KEY_LIMIT - sizeof("/" PARTIAL_SUFFIX);
    if (location[0] == '\0' || strlen(location) > longest) {
        error_fill(error, GB_ERROR_INVALID, "the store's path is empty or too long");
        return NULL;
    }
    return arena_strdup(arena, location);
}

static bool write_durably(const char *path, GbBytes content)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0)
        return false;

    bool written = disk_write_at(file, content, 0) && fsync(file) == 0;
    close(file);
    return written;
}

static bool folder_put(void *root, const char *key, GbBytes content, GbIo *io, GbError *error)
{
    Path path = path_of(root, key, "");
    Path partial = path_of(root, key, PARTIAL_SUFFIX);
    Path parent = path;
    io->requests++;

    if (disk_make_folders(dirname(parent.text), 0777) && write_durably(partial.text, content) &&
        rename(partial.text, path.text) == 0 && disk_sync_parent(path.text))
        return true;

    error_fill_from_errno(error, "cannot write object %s", path.text);
    unlink(partial.text);
    return false;
}

static bool read_failed(const char *path, GbError *error)
{
    if (errno == ENOENT)
        return error_set(error, GB_ERROR_NOT_FOUND, "object %s is not in the store", path);
    if (errno == ENODATA)
        return error_set(error, GB_ERROR_CORRUPT, "object %s is shorter than it should be", path);
    return error_from_errno(error, "cannot read object %s", path);
}

static bool folder_size(void *root, const char *key, uint64_t *size, GbIo *io, GbError *error)
{
    Path path = path_of(root, key, "");
    io->requests++;

    struct stat status;
    if (stat(path.text, &status) != 0)
        return read_failed(path.text, error);
    *size = (uint64_t)status.st_size;
    return true;
}

static bool read_range(const char *root, const GbStoreRead *read, GbError *error)
{
    Path path = path_of(root, read->key, "");
    int file = open(path.text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return read_failed(path.text, error);

    bool filled =
        disk_read_at(file, read->into, read->length, read->offset) || read_failed(path.text, error);
    close(file);
    return filled;
}

static bool folder_read(void *root, const GbStoreRead *reads, size_t count, bool *absent, GbIo *io,
                        GbError *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!io_check(io, error))
            return false;
        if (reads[i].length == 0)
            continue;

        io->requests++;
        if (read_range(root, &reads[i], error))
            continue;
        if (!absent || !error_means_absent(error))
            return false;
        absent[i] = true;
    }
    return true;
}

static bool remove_durably(const char *path)
{
    return unlink(path) == 0 ? disk_sync_parent(path) : errno == ENOENT;
}

static bool folder_remove(void *root, const char *key, GbIo *io, GbError *error)
{
    Path path = path_of(root, key, "");
    Path partial = path_of(root, key, PARTIAL_SUFFIX);
    io->requests++;

    if (!remove_durably(partial.text) || !remove_durably(path.text))
        return error_from_errno(error, "cannot delete object %s", path.text);
    return true;
}

static bool turn_page(Walk *walk, GbError *error)
{
    bool visited = walk->page.count == 0 || walk->visit(walk->context, &walk->page, error);
    walk->page = (GbListing){0};
    arena_reset(walk->arena);
    return visited;
}

static bool list_file(Walk *walk, const char *name, const struct stat *status, GbError *error)
{
    char *key = arena_strdup(walk->arena, name);
    char *suffix = strrchr(key, '.');
    bool is_partial = suffix && strcmp(suffix, PARTIAL_SUFFIX) == 0;
    if (is_partial)
        *suffix = '\0';

    GbListed listed = {
        .key = key,
        .bytes = (uint64_t)status->st_size,
        .written_at = (status->st_mtim.tv_sec * GB_SECOND) + (status->st_mtim.tv_nsec / 1000),
        .upload_id = is_partial ? PARTIAL_SUFFIX : NULL,
    };
    ARRAY_PUSH(walk->arena, &walk->page, listed);
    return walk->page.count < PAGE_SIZE_LIMIT || turn_page(walk, error);
}

/* `prefix` is empty or ends in a slash. Links are not followed, and what vanishes is passed over.
 */
static bool list_folder(Walk *walk, const char *prefix, GbError *error)
{
    Path path = path_of(walk->root, prefix, "");
    DIR *folder = opendir(path.text);
    if (!folder)
        return errno == ENOENT || error_from_errno(error, "cannot list %s", path.text);

    bool listed = true;
    for (struct dirent *entry = readdir(folder); listed && entry; entry = readdir(folder)) {
        char key[GB_STORE_KEY_LIMIT];
        struct stat status;
        int length = snprintf(key, sizeof(key), "%s%s/", prefix, entry->d_name);
        if (entry->d_name[0] == '.' || length >= (int)sizeof(key) ||
            fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;

        if (S_ISDIR(status.st_mode) && strcmp(entry->d_name, "lost+found") != 0) {
            listed = list_folder(walk, key, error);
        } else if (S_ISREG(status.st_mode)) {
            key[length - 1] = '\0';
            listed = list_file(walk, key, &status, error);
        }
    }
    closedir(folder);
    return listed;
}

static bool folder_list(void *root, GbListVisitor *visit, void *context, GbIo *io, GbError *error)
{
    Walk walk = {.root = root, .visit = visit, .context = context, .arena = arena_create()};
    io->requests++;

    bool listed = list_folder(&walk, "", error) && turn_page(&walk, error);
    arena_destroy(walk.arena);
    return listed;
}

static bool folder_abandon(void *root, const GbListed *upload, GbIo *io, GbError *error)
{
    Path partial = path_of(root, upload->key, PARTIAL_SUFFIX);
    io->requests++;
    return remove_durably(partial.text) ||
           error_from_errno(error, "cannot delete %s", partial.text);
}

const GbStoreDriver folder_driver = {
    .scheme = "file://",
    .open = folder_open,
    .put = folder_put,
    .size = folder_size,
    .read = folder_read,
    .remove = folder_remove,
    .list = folder_list,
    .abandon = folder_abandon,
};
