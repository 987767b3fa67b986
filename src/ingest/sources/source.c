#include "ingest/sources/source.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SIGNATURE_BYTES = 4,
    QUIET_MILLISECONDS = 250,
};

typedef struct {
    GbSource source;
    int descriptor;
    char buffer[GB_SOURCE_BUFFER_SIZE];
} DescriptorSource;

GbSource *source_from_bytes(GbArena *arena, GbBytes bytes)
{
    GbSource *source = ARENA_NEW(arena, GbSource);
    source->pending = bytes;
    source->has_ended = true;
    return source;
}

static bool refill_from_descriptor(GbSource *source, GbError *error)
{
    DescriptorSource *self = (DescriptorSource *)source;
    if (poll(&(struct pollfd){.fd = self->descriptor, .events = POLLIN}, 1, QUIET_MILLISECONDS) ==
        0)
        return true;

    ssize_t length = read(self->descriptor, self->buffer, sizeof(self->buffer));
    if (length < 0)
        return errno == EINTR || errno == EAGAIN || error_from_errno(error, "cannot read");

    source->pending = (GbBytes){self->buffer, (size_t)length};
    source->has_ended = length == 0;
    return true;
}

static double measure_descriptor(const GbSource *source)
{
    int descriptor = ((const DescriptorSource *)source)->descriptor;
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return -1;
    return GB_MIN((double)lseek(descriptor, 0, SEEK_CUR) / (double)status.st_size, 1);
}

GbSource *source_from_descriptor(GbArena *arena, int descriptor)
{
    DescriptorSource *self = ARENA_NEW(arena, DescriptorSource);
    self->source.refill = refill_from_descriptor;
    self->source.measure = measure_descriptor;
    self->descriptor = descriptor;
    return &self->source;
}

void source_close(GbSource *source)
{
    for (; source; source = source->beneath) {
        if (source->release)
            source->release(source);
    }
}

double source_fraction(const GbSource *source)
{
    while (source && !source->measure)
        source = source->beneath;
    return source ? source->measure(source) : -1;
}

bool source_fill(GbSource *source, GbError *error)
{
    return source->pending.length > 0 || source->has_ended || source->refill(source, error);
}

GbBytes source_take(GbSource *source, size_t length)
{
    GbBytes taken = {source->pending.data, GB_MIN(length, source->pending.length)};
    if (taken.length > 0)
        source->pending =
            (GbBytes){taken.data + taken.length, source->pending.length - taken.length};
    return taken;
}

bool source_peek(GbArena *arena, GbSource *source, GbError *error)
{
    GbBuffer start = {.arena = arena};
    while (start.length + source->pending.length < SIGNATURE_BYTES && !source->has_ended) {
        buffer_append_bytes(&start, source_take(source, SIZE_MAX));
        if (!source_fill(source, error))
            return false;
    }

    if (start.length > 0) {
        buffer_append_bytes(&start, source->pending);
        source->pending = buffer_bytes(&start);
    }
    return true;
}

bool source_read_all(GbSource *source, size_t limit, GbBuffer *out, GbError *error)
{
    while (!source_is_finished(source)) {
        if (!source_fill(source, error))
            return false;
        if (out->length + source->pending.length > limit)
            return error_set(error, GB_ERROR_LIMIT,
                             "once decompressed, the input is larger than the limit of %zu bytes",
                             limit);
        buffer_append_bytes(out, source_take(source, SIZE_MAX));
    }
    return true;
}
