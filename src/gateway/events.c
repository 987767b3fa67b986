/* POST /v1/datasets/NAME/events: a request's accepted events are stored together or not at all. */
#include <inttypes.h>
#include <strings.h>

#include "common/clock.h"
#include "common/json_text.h"
#include "common/parallel.h"
#include "gateway/routes.h"
#include "ingest/decompress.h"
#include "ingest/encoding.h"
#include "ingest/load.h"

#define CHUNK_BYTES (2 * GB_MIB)

enum {
    MAX_KEY_LENGTH = 255,
    /* For the memory claim: deflate's best ratio, and what parsing takes for each byte of text. */
    INFLATION = 1032,
    PARSING_OVERHEAD = 6,
};

typedef struct {
    GbRequest *request;
    GbLoadSummary summary;
    GB_ARRAY(GbArena *) chunk_arenas;
    GB_ARRAY(const GbPreparedBatch *) batches;
} Upload;

static bool keep_chunk(void *context, const GbLoadedChunk *chunk, GbError *error)
{
    (void)error;
    Upload *upload = context;
    GbArena *arena = upload->request->arena;

    ARRAY_PUSH(arena, &upload->chunk_arenas, chunk->arena);
    for (size_t i = 0; i < chunk->batches.count; i++)
        ARRAY_PUSH(arena, &upload->batches, chunk->batches.items[i]);
    return true;
}

static void append_warning(GbBuffer *out, const char *warning)
{
    if (out->data[out->length - 1] != '[')
        buffer_append_string(out, ", ");
    json_append_string(out, bytes_of(warning));
}

static GbBytes make_reply(void *context, GbArena *arena, const char *const *warnings,
                          size_t warning_count)
{
    const GbLoadSummary *summary = context;
    GbBuffer out = {.arena = arena};
    buffer_printf(&out, "{\"accepted\": %" PRIu64 ", \"rejected\": %" PRIu64 ", \"errors\": [",
                  summary->accepted, summary->rejected);

    for (size_t i = 0; i < summary->rejections.count; i++) {
        const GbRejection *rejection = &summary->rejections.items[i];
        buffer_printf(&out, "%s{\"line\": %" PRIu64 ", \"reason\": ", i ? ", " : "",
                      rejection->line);
        json_append_string(&out, bytes_of(rejection->reason));
        buffer_put_u8(&out, '}');
    }

    buffer_append_string(&out, "], \"warnings\": [");
    for (GbWarning kind = 0; kind < GB_WARNING_COUNT; kind++) {
        const char *warning = load_summary_warning(arena, summary, kind);
        if (warning)
            append_warning(&out, warning);
    }
    for (size_t i = 0; i < warning_count; i++)
        append_warning(&out, warnings[i]);

    buffer_append_string(&out, "]}\n");
    return buffer_bytes(&out);
}

static bool read_body(GbRequest *request, GbBytes *text, GbError *error)
{
    size_t limit = request->gateway->limits.request_bytes;
    size_t size = request->body.length;
    if (decompress_is_needed(request->body))
        size = GB_MIN(size * INFLATION, limit);

    size_t in_work = GB_MIN(size, parallel_core_count() * CHUNK_BYTES);
    if (!request_claim_memory(request, size + (in_work * PARSING_OVERHEAD), error))
        return false;

    const char *compression = request_header(request, "Content-Encoding");
    if (compression && (!compression[0] || strcasecmp(compression, "identity") == 0))
        compression = NULL;

    *text = request->body;
    return decompress_bytes(request->arena, text, compression, limit, error);
}

/* The charset that Content-Type names, or NULL. */
static const char *find_charset(GbRequest *request)
{
    const char *type = request_header(request, "Content-Type");
    const char *parameter = type ? strcasestr(type, "charset=") : NULL;
    if (!parameter)
        return NULL;

    const char *name = parameter + strlen("charset=");
    name += *name == '"';
    return arena_copy(request->arena, (GbBytes){name, strcspn(name, "\"; ")}).data;
}

static bool parse_body(Upload *upload, GbBytes text, int64_t ingest_time, GbError *error)
{
    GbRequest *request = upload->request;
    GbLimits limits = request->gateway->limits;

    /* Senders label the shapes of JSON loosely, and the one format reads them all. */
    GbLoadOptions options = {
        .format = &json_format,
        .parsing.limits = limits,
        .parsing.time_field = request_parameter(request, "time_field"),
        .parsing.time_format = request_parameter(request, "time_format"),
        .parsing.time_zone = request_parameter(request, "time_zone"),
        .parsing.year = request_parameter(request, "year"),
        .ingest_time = ingest_time,
        .chunk_bytes = CHUNK_BYTES,
        .growth_limit = limits.request_bytes - text.length,
        .take = keep_chunk,
        .context = upload,
    };

    GbSource *source = source_from_bytes(request->arena, text);
    bool was_parsed =
        parse_options_check(&options.parsing, error) &&
        encoding_decode_source(request->arena, &source, find_charset(request), error) &&
        load_source(source, &options, &upload->summary, error);
    source_close(source);
    return was_parsed;
}

static bool is_valid_key(const char *key)
{
    size_t length = 0;
    while (key[length] >= ' ' && key[length] <= '~')
        length++;
    return key[length] == '\0' && length > 0 && length <= MAX_KEY_LENGTH;
}

static bool store_body(Upload *upload, GbReply *reply, GbError *error)
{
    GbRequest *request = upload->request;
    GbWriteRequest write = {
        .tenant_id = request->caller.tenant_id,
        .dataset = request->wildcard,
        .ingest_time = clock_now(),
        .idempotency_key = request_header(request, "Idempotency-Key"),
        .make_reply = make_reply,
        .reply_context = &upload->summary,
    };
    if (write.idempotency_key && !is_valid_key(write.idempotency_key))
        return error_set(error, GB_ERROR_INVALID,
                         "Idempotency-Key must be 1 to %d printable ASCII characters",
                         MAX_KEY_LENGTH);

    GbBytes text;
    if (!read_body(request, &text, error) || !parse_body(upload, text, write.ingest_time, error))
        return false;

    GbBytes answer;
    if (upload->batches.count == 0) {
        reply->status = upload->summary.rejected ? 400 : 200;
        answer = make_reply(&upload->summary, request->arena, NULL, 0);
    } else {
        write.batches = upload->batches.items;
        write.batch_count = upload->batches.count;
        if (write.idempotency_key)
            write.body_hash = hash_sha256(text);
        if (!writer_commit(request->gateway->writer, request->arena, &write, &answer, error))
            return false;
    }

    buffer_append_bytes(&reply->body, answer);
    return true;
}

bool route_events(GbRequest *request, GbReply *reply, GbError *error)
{
    Upload upload = {.request = request, .summary.arena = request->arena};
    bool was_stored = store_body(&upload, reply, error);

    for (size_t i = 0; i < upload.chunk_arenas.count; i++)
        arena_destroy(upload.chunk_arenas.items[i]);
    return was_stored;
}
