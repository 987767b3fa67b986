/* OTLP in a gRPC frame or as a file of JSON. The first byte picks which, and the signal. */
#include "fuzz.h"
#include "gateway/grpc/framing.h"
#include "ingest/formats/otlp/file.h"
#include "reading.h"

static GbSource *from_grpc(GbArena *arena, GbOtlpSignal signal, GbLimits limits, GbBytes data)
{
    GbError error;
    GbBytes message;
    bool is_compressed = false;
    if (grpc_unframe(data, &message, &is_compressed, &error))
        FUZZ_CHECK(grpc_declared_length(data) == message.length);
    else
        message = data; /* as over HTTP */

    GbOtlpRequest *request = ARENA_NEW(arena, GbOtlpRequest);
    *request = (GbOtlpRequest){.arena = arena, .signal = signal, .limits = limits};
    return otlp_request_read(request, message, &error) ? otlp_frames_of_request(arena, request)
                                                       : source_from_bytes(arena, bytes_of(""));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    GbCursor input = cursor_over((GbBytes){(const char *)data, size});
    uint8_t choice = cursor_u8(&input) % (GB_OTLP_SIGNAL_COUNT + 1);
    GbBytes rest = cursor_take(&input, input.left);

    GbArena *arena = arena_create();
    GbParseOptions options = {.limits = FUZZ_LIMITS};
    options.limits.request_bytes = 4 * options.limits.event_bytes;
    GbSource *source =
        choice < GB_OTLP_SIGNAL_COUNT
            ? from_grpc(arena, choice, options.limits, rest)
            : otlp_file_source(arena, source_from_bytes(arena, rest), &options.limits);

    /* A file that is cut short still gives the frames before that. */
    GbError error;
    GbBuffer frames = {.arena = arena};
    source_read_all(source, SIZE_MAX, &frames, &error);
    source_close(source);

    GbBytes whole = frames.length ? buffer_bytes(&frames) : bytes_of("");
    fuzz_read(&otlp_frame_format, &options, (GbWrapping){0}, whole, 1 + (whole.length / 3));
    arena_destroy(arena);
    return 0;
}
