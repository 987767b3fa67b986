#include "gateway/upload.h"

#include <strings.h>

#include "common/clock.h"
#include "common/parallel.h"
#include "common/priority.h"
#include "ingest/sources/decompress.h"

enum {
    MAX_KEY_LENGTH = 255,
    /* For the memory claim: what parsing takes for each byte of text. */
    PARSING_OVERHEAD = 6,
    CHUNK_BYTES = 2 << 20,
    BULK_BYTES = 256 << 10, /* about a millisecond of parsing */
};

typedef struct {
    GbSource *source;
    const GbLoadOptions *options;
    GbLoadSummary *summary;
} Load;

static bool is_valid_key(const char *key)
{
    size_t length = 0;
    while (key[length] >= ' ' && key[length] <= '~')
        length++;
    return key[length] == '\0' && length > 0 && length <= MAX_KEY_LENGTH;
}

bool upload_claim_for_size(GbUpload *upload, size_t size, GbError *error)
{
    size_t in_work = GB_MIN(size, parallel_core_count() * CHUNK_BYTES);
    size_t needed = size + (in_work * PARSING_OVERHEAD);
    size_t more = needed - GB_MIN(needed, upload->claimed);

    upload->claimed += more;
    return more == 0 || request_claim_memory(upload->request, more, error);
}

static bool read_body(GbUpload *upload, GbError *error)
{
    GbRequest *request = upload->request;
    size_t limit = request->gateway->limits.request_bytes;
    size_t size = GB_MIN(decompress_bound(request->body), limit);
    if (!upload_claim_for_size(upload, size, error))
        return false;

    const char *compression = request_header(request, "Content-Encoding");
    if (compression && (!compression[0] || strcasecmp(compression, "identity") == 0))
        compression = NULL;

    upload->body = request->body;
    return decompress_bytes(request->arena, &upload->body, compression, limit, error);
}

bool upload_open(GbUpload *upload, GbRequest *request, const char *dataset, GbError *error)
{
    const char *key = request_header(request, "Idempotency-Key");
    *upload = (GbUpload){
        .request = request,
        .write.tenant_id = request->identity.caller.tenant_id,
        .write.dataset = dataset,
        .write.ingest_time = clock_now(),
        .write.idempotency_key = key,
        .summary.arena = request->arena,
    };
    if (key && !is_valid_key(key))
        return error_set(error, GB_ERROR_INVALID,
                         "Idempotency-Key must be 1 to %d printable ASCII characters",
                         MAX_KEY_LENGTH);
    return request_check_dataset(request, dataset, error) && read_body(upload, error);
}

void upload_close(GbUpload *upload)
{
    for (size_t i = 0; i < upload->chunk_arenas.count; i++)
        arena_destroy(upload->chunk_arenas.items[i]);
}

static bool keep_chunk(void *context, const GbLoadedChunk *chunk, GbError *error)
{
    (void)error;
    GbUpload *upload = context;
    GbArena *arena = upload->request->arena;

    ARRAY_PUSH(arena, &upload->chunk_arenas, chunk->arena);
    for (size_t i = 0; i < chunk->batches.count; i++)
        ARRAY_PUSH(arena, &upload->batches, chunk->batches.items[i]);
    return true;
}

static bool run_load(void *context, GbError *error)
{
    const Load *load = context;
    return load_source(load->source, load->options, load->summary, error);
}

bool upload_load(GbUpload *upload, GbSource *source, GbLoadOptions *options, GbError *error)
{
    options->ingest_time = upload->write.ingest_time;
    options->chunk_bytes = CHUNK_BYTES;
    options->take = keep_chunk;
    options->context = upload;

    Load load = {source, options, &upload->summary};
    return priority_run(upload->body.length >= BULK_BYTES, run_load, &load, error);
}

bool upload_commit(GbUpload *upload, GbBuffer *reply, GbError *error)
{
    GbRequest *request = upload->request;
    GbWriteRequest *write = &upload->write;
    write->batches = upload->batches.items;
    write->batch_count = upload->batches.count;
    if (write->idempotency_key)
        write->body_hash = hash_sha256(upload->body);

    GbBytes answer;
    if (write->batch_count == 0)
        answer = write->make_reply(write->reply_context, request->arena, NULL, 0);
    else if (!writer_commit(request->identity.catalog->writer, request->arena, write, &answer,
                            error))
        return false;

    buffer_append_bytes(reply, answer);
    return true;
}
