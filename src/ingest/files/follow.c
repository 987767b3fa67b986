#include "ingest/files/follow.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/shutdown.h"
#include "ingest/files/growing.h"
#include "ingest/files/rotated.h"
#include "ingest/formats/parquet.h"

#define ABSENCE_INTERVAL (100 * GB_MILLISECOND)

/* The rotated files, newest first. They are held open, as the next rotation renames them all. */
typedef struct {
    GbRotatedFiles files;
    int *descriptors;
    size_t opened_count;
} Backlog;

/* The current file may have been rotated too by now, or be one of them under a link's name. */
static int open_unless_current(const char *path, int current)
{
    struct stat candidate;
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0 && fstat(descriptor, &candidate) == 0 && fstat(current, &status) == 0 &&
        candidate.st_ino == status.st_ino && candidate.st_dev == status.st_dev) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

/* Opens the files up to the one that was being read. One that cannot be read is not that one. */
static GbBookmarkMatch open_backlog(GbFileLoad *load, int current, Backlog *backlog)
{
    GbBookmarkMatch match = GB_TEXT_DIFFERS;
    while (match == GB_TEXT_DIFFERS && backlog->opened_count < backlog->files.count) {
        size_t next = backlog->opened_count++;
        int descriptor = open_unless_current(backlog->files.items[next].path, current);
        backlog->descriptors[next] = descriptor;

        GbError ignored;
        if (descriptor >= 0 && !file_load_match(load, descriptor, &match, &ignored))
            match = GB_TEXT_DIFFERS;
    }
    return match;
}

/* Loads the rest of the oldest, then each that was rotated after it and is named alike. */
static bool load_backlog(GbFileLoad *load, const Backlog *backlog, GbBookmarkMatch match,
                         GbError *error)
{
    size_t oldest = backlog->opened_count - 1;
    for (size_t i = oldest + 1; i-- > 0;) {
        const GbRotatedFile *file = &backlog->files.items[i];
        int descriptor = backlog->descriptors[i];
        bool is_wanted = descriptor >= 0 && (i < oldest || match == GB_TEXT_GOES_ON) &&
                         file->ends_in_number == backlog->files.items[oldest].ends_in_number;

        if (is_wanted && lseek(descriptor, 0, SEEK_SET) == 0 &&
            !file_load_descriptor(load, file->path, descriptor, error))
            return error_context(error, "%s", file->path);
        file_load_rewind(load);
    }
    return true;
}

static bool catch_up(GbFileLoad *load, GbArena *arena, const char *path, int current,
                     GbError *error)
{
    if (load->writer.position.length == 0)
        return true;

    Backlog backlog = {.files = rotated_files_find(arena, path)};
    backlog.descriptors = ARENA_ARRAY(arena, int, backlog.files.count);
    GbBookmarkMatch match = open_backlog(load, current, &backlog);

    bool has_caught_up = match == GB_TEXT_DIFFERS || load_backlog(load, &backlog, match, error);
    for (size_t i = 0; i < backlog.opened_count; i++) {
        if (backlog.descriptors[i] >= 0)
            close(backlog.descriptors[i]);
    }

    load->observer.note(
        load->observer.context, path,
        match == GB_TEXT_DIFFERS
            ? "it was replaced, and the old file is not beside it; reading from the start"
            : "it was rotated; reading from the start");
    file_load_rewind(load);
    return has_caught_up;
}

static bool check_followable(int descriptor, GbError *error)
{
    char start[GB_PARQUET_SIGNATURE_BYTES];
    ssize_t length = pread(descriptor, start, sizeof(start), 0);
    if (length < 0)
        return error_from_errno(error, "cannot follow it");
    return !parquet_has_signature((GbBytes){start, (size_t)length}) ||
           error_set(error, GB_ERROR_USAGE, "Parquet is written whole, so it cannot be followed");
}

/* Returns once this file is rotated, or on a shutdown. */
static bool follow_descriptor(GbFileLoad *load, const char *path, int descriptor, bool is_successor,
                              GbError *error)
{
    GbArena *arena = arena_create();
    GbSource *source = source_from_growing_file(arena, descriptor, path);

    GbBookmarkMatch match = GB_TEXT_DIFFERS;
    bool was_followed =
        check_followable(descriptor, error) &&
        (is_successor || file_load_match(load, descriptor, &match, error)) &&
        (match != GB_TEXT_DIFFERS || catch_up(load, arena, path, descriptor, error)) &&
        (file_load_source(load, path, source, -1, error) || error->kind == GB_ERROR_CANCELED);
    arena_destroy(arena);
    return was_followed;
}

static bool follow_path(GbFileLoad *load, const char *path, GbError *error)
{
    for (bool is_successor = false; !shutdown_requested();) {
        int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (descriptor < 0 && errno != ENOENT)
            return error_from_errno(error, "cannot open it");
        if (descriptor < 0) {
            shutdown_wait(ABSENCE_INTERVAL);
            continue;
        }

        bool was_followed = follow_descriptor(load, path, descriptor, is_successor, error);
        close(descriptor);
        if (!was_followed)
            return false;
        is_successor = true;
    }
    return true;
}

bool follow_file(GbFileLoad *load, const char *path, GbError *error)
{
    return (file_load_resume(load, path, error) && follow_path(load, path, error)) ||
           error_context(error, "%s", path);
}
