#include "ingest/sources/look_ahead.h"

#include "common/clock.h"

#define PATIENCE (500 * GB_MILLISECOND)

typedef struct {
    GbSource source;
    GbError failure;
} LookAhead;

static bool refill(GbSource *source, GbError *error)
{
    LookAhead *self = (LookAhead *)source;
    if (self->failure.kind != GB_OK) {
        *error = self->failure;
        return false;
    }
    if (!source_fill(source->beneath, error))
        return false;

    source->pending = source_take(source->beneath, SIZE_MAX);
    source->has_ended = source->beneath->has_ended;
    return true;
}

GbSource *source_look_ahead(GbArena *arena, GbSource *source, size_t size, size_t lines)
{
    LookAhead *self = ARENA_NEW(arena, LookAhead);
    GbBuffer start = {.arena = arena};
    buffer_reserve(&start, size);

    int64_t deadline = clock_monotonic() + PATIENCE;
    size_t lines_seen = 0;
    while (start.length < size && !source_is_finished(source) &&
           source_fill(source, &self->failure)) {
        GbBytes more = source_take(source, size - start.length);
        buffer_append_bytes(&start, more);
        for (size_t i = 0; i < more.length && lines_seen < lines; i++)
            lines_seen += more.data[i] == '\n';
        if (lines_seen == lines && clock_monotonic() > deadline)
            break;
    }

    self->source = (GbSource){.refill = refill,
                              .beneath = source,
                              .pending = buffer_bytes(&start),
                              .has_ended = source_is_finished(source)};
    return &self->source;
}
