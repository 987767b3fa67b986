#include "ingest/files/growing.h"

#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/disk.h"
#include "common/shutdown.h"

#define POLL_INTERVAL (100 * GB_MILLISECOND)
/* How long a renamed file must stay quiet, as its writers may not all move on at once. */
#define HANDOVER GB_SECOND

enum {
    WITNESS_BYTES = 1024,
};

/* Bytes that were seen in the file. Its size alone would hide a truncation that it has outgrown. */
typedef struct {
    uint64_t offset;
    size_t length;
    char bytes[WITNESS_BYTES];
} Witness;

typedef struct {
    GbSource source;
    int descriptor;
    const char *path;
    uint64_t offset;
    Witness first;
    Witness last;
    int64_t current_at; /* when it last grew, or was seen to be the file at the path */
    char buffer[GB_SOURCE_BUFFER_SIZE];
} GrowingFile;

static bool still_holds(const GrowingFile *self, const Witness *witness)
{
    char now[WITNESS_BYTES];
    return disk_read_at(self->descriptor, now, witness->length, witness->offset) &&
           memcmp(now, witness->bytes, witness->length) == 0;
}

static void remember_last(GrowingFile *self, GbBytes read)
{
    Witness *last = &self->last;
    size_t added = GB_MIN(read.length, WITNESS_BYTES);
    size_t kept = GB_MIN(last->length, WITNESS_BYTES - added);
    memmove(last->bytes, last->bytes + last->length - kept, kept);
    memcpy(last->bytes + kept, read.data + read.length - added, added);
    last->length = kept + added;
    last->offset = self->offset - last->length;
}

/* An empty successor does not count: the writer has yet to open it. */
static bool has_successor(const GrowingFile *self)
{
    struct stat ours;
    struct stat named;
    return fstat(self->descriptor, &ours) == 0 && stat(self->path, &named) == 0 &&
           (named.st_ino != ours.st_ino || named.st_dev != ours.st_dev) && named.st_size > 0;
}

static bool refill(GbSource *source, GbError *error)
{
    GrowingFile *self = (GrowingFile *)source;
    if (shutdown_requested())
        return error_set(error, GB_ERROR_CANCELED, "asked to stop");

    int64_t now = clock_monotonic();
    ssize_t length =
        pread(self->descriptor, self->buffer, sizeof(self->buffer), (off_t)self->offset);
    if (length < 0)
        return error_from_errno(error, "cannot read");
    if (!still_holds(self, &self->first) || !still_holds(self, &self->last))
        return error_set(error, GB_ERROR_CANCELED, "the file was truncated");

    source->pending = (GbBytes){self->buffer, (size_t)length};
    self->offset += (uint64_t)length;
    remember_last(self, source->pending);

    if (length > 0 || !has_successor(self))
        self->current_at = now;
    source->has_ended = now - self->current_at > HANDOVER;
    if (length == 0)
        shutdown_wait(POLL_INTERVAL);
    return true;
}

GbSource *source_from_growing_file(GbArena *arena, int descriptor, const char *path)
{
    GrowingFile *self = ARENA_NEW(arena, GrowingFile);
    self->source.refill = refill;
    self->descriptor = descriptor;
    self->path = path;
    self->current_at = clock_monotonic();

    ssize_t length = pread(descriptor, self->first.bytes, WITNESS_BYTES, 0);
    self->first.length = (size_t)GB_MAX(length, 0);
    return &self->source;
}
