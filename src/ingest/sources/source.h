/*
 * A stream of input bytes. Sources stack: a file, its decompression, its conversion to UTF-8. Each
 * lives in the arena that it was made in, and closing one closes those beneath it.
 */
#pragma once

#include "common/buffer.h"
#include "common/error.h"

typedef struct GbSource GbSource;

/* Each kind of source starts with this. */
struct GbSource {
    /* Makes `pending`, which is empty, hold the next bytes if any are ready, or sets `has_ended`.
     */
    bool (*refill)(GbSource *source, GbError *error);
    void (*release)(GbSource *source);         /* may be NULL */
    double (*measure)(const GbSource *source); /* may be NULL; see source_fraction */
    GbSource *beneath;

    GbBytes pending; /* valid until the next refill */
    bool has_ended;  /* nothing follows what is pending */
};

enum {
    GB_SOURCE_BUFFER_SIZE = 256 * 1024,
};

GbSource *source_from_bytes(GbArena *arena, GbBytes bytes);

/* Leaves the descriptor open. A quiet pipe gives nothing for now, rather than blocking for long. */
GbSource *source_from_descriptor(GbArena *arena, int descriptor);

void source_close(GbSource *source);

/* How much of it has been read, from 0 to 1, or -1 if that is not known. */
double source_fraction(const GbSource *source);

static inline bool source_is_finished(const GbSource *source)
{
    return source->has_ended && source->pending.length == 0;
}

/* Refills the source if nothing is pending and it has not ended. */
bool source_fill(GbSource *source, GbError *error);

/* Takes up to `length` of the pending bytes. */
GbBytes source_take(GbSource *source, size_t length);

/* Waits until the few bytes that tell a file's kind are pending, or all that there are. */
bool source_peek(GbArena *arena, GbSource *source, GbError *error);

/* Appends all the rest, but gives up with GB_ERROR_LIMIT as soon as that passes `limit` bytes. */
bool source_read_all(GbSource *source, size_t limit, GbBuffer *out, GbError *error);
