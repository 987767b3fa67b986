/* The batch codec. The input is tried as a blob, and as a body behind a sound header. */
#include <zstd.h>

#include "event/batch.h"
#include "fuzz.h"

static GbBytes wrap_body(GbArena *arena, GbBytes body)
{
    size_t room = ZSTD_compressBound(body.length);
    char *bytes = arena_alloc(arena, room, 1);
    GbBytes frame = {bytes, ZSTD_compress(bytes, room, body.data, body.length, 1)};

    GbBuffer blob = {.arena = arena};
    buffer_append_string(&blob, "GBB\x01");
    buffer_put_u64(&blob, hash64(frame));
    buffer_append_bytes(&blob, frame);
    return buffer_bytes(&blob);
}

static void decode(GbArena *arena, GbBytes blob)
{
    GbError error;
    GbEvents *events = batch_decode(arena, blob, &error);
    if (!events || events_count(events) == 0)
        return;

    GbBytes encoded = batch_encode(arena, events).blob;
    GbEvents *again = batch_decode(arena, encoded, &error);
    FUZZ_CHECK(again);
    FUZZ_CHECK(bytes_equal(batch_encode(arena, again).blob, encoded));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    GbArena *arena = arena_create();
    GbBytes input = {(const char *)data, size};
    decode(arena, input);
    decode(arena, wrap_body(arena, input));
    arena_destroy(arena);
    return 0;
}
