/* POST /v1/logs and /v1/traces, which gRPC's Export calls also end in. */
#include <strings.h>

#include "gateway/routes.h"
#include "gateway/upload.h"
#include "ingest/formats/otlp/frames.h"
#include "ingest/formats/otlp/mapping.h"
#include "ingest/formats/otlp/response.h"
#include "ingest/sources/encoding.h"

#define JSON_TYPE "application/json"

enum {
    /* What reading takes for each byte of OTLP's JSON. */
    JSON_OVERHEAD = 8,
    /* Values that are denser than this, as OTLP's are not, would take more. */
    JSON_BYTES_A_VALUE = 8,
    UNSUPPORTED_MEDIA_TYPE = 415,
};

typedef struct {
    GbUpload upload;
    GbOtlpRequest request;
    bool is_json;
} Export;

static bool has_type(const GbRequest *request, const char *type)
{
    const char *given = request_header(request, "Content-Type");
    return given && strcspn(given, "; ") == strlen(type) &&
           strncasecmp(given, type, strlen(type)) == 0;
}

static bool is_protobuf(const GbRequest *request)
{
    return has_type(request, GB_PROTOBUF_TYPE) || has_type(request, "application/protobuf");
}

void explain_otlp(const GbRequest *request, GbReply *reply, const GbError *error)
{
    bool is_json = !is_protobuf(request);
    reply->content_type = is_json ? JSON_TYPE : GB_PROTOBUF_TYPE;
    reply->body.length = 0;
    otlp_append_status(&reply->body, is_json, error);
}

/* At most one too many for each object or array. */
static size_t count_values(GbBytes json)
{
    size_t count = 1;
    bool is_in_string = false;
    for (size_t i = 0; i < json.length; i++) {
        char next = json.data[i];
        i += is_in_string && next == '\\';
        is_in_string ^= next == '"';
        count += !is_in_string && (next == ',' || next == '[' || next == '{');
    }
    return count;
}

static bool claim_for_values(Export *export, GbBytes json, GbError *error)
{
    size_t usual_length = count_values(json) * JSON_BYTES_A_VALUE;
    if (usual_length <= json.length)
        return true;

    size_t limit = export->request.limits.request_bytes;
    if (usual_length > limit)
        return error_set(error, GB_ERROR_LIMIT, "the request has more than %zu JSON values",
                         limit / JSON_BYTES_A_VALUE);
    return request_claim_memory(export->upload.request,
                                (usual_length - json.length) * JSON_OVERHEAD, error);
}

static bool read_json(Export *export, GbError *error)
{
    GbRequest *request = export->upload.request;
    GbBytes body = export->upload.body;
    if (!request_claim_memory(request, body.length * JSON_OVERHEAD, error))
        return false;

    GbBuffer text = {.arena = request->arena};
    GbSource *source = source_from_bytes(request->arena, body);
    bool was_decoded = encoding_decode_source(request->arena, &source, NULL, error) &&
                       source_read_all(source, export->request.limits.request_bytes, &text, error);
    source_close(source);

    memset(buffer_reserve(&text, GB_PARSE_PADDING), 0, GB_PARSE_PADDING);
    GbBytes json = buffer_bytes(&text);
    return was_decoded &&
           (json.length == 0 || (claim_for_values(export, json, error) &&
                                 otlp_request_read_json(&export->request, json, error)));
}

static bool make_room(void *upload, size_t expanded_bytes, GbError *error)
{
    return upload_claim_for_size(upload, expanded_bytes, error);
}

static bool load_records(Export *export, GbError *error)
{
    /* A request that is small as sent may be large once each record has its resource. */
    GbUpload *upload = &export->upload;
    if (!upload_claim_for_size(upload, export->request.expanded_bytes, error))
        return false;

    GbLoadOptions options = {
        .format = &otlp_frame_format,
        .parsing.limits = export->request.limits,
        .growth_limit = export->request.limits.request_bytes,
    };
    GbSource *frames = otlp_frames_of_request(upload->request->arena, &export->request);
    return upload_load(upload, frames, &options, error);
}

static GbBytes make_reply(void *context, GbArena *arena, const char *const *warnings,
                          size_t warning_count)
{
    const Export *export = context;
    return otlp_response(arena, export->request.signal, export->is_json, &export->upload.summary,
                         warnings, warning_count);
}

static bool store(Export *export, GbReply *reply, GbError *error)
{
    GbUpload *upload = &export->upload;
    upload->write.columns = otlp_columns(export->request.signal);
    upload->write.make_reply = make_reply;
    upload->write.reply_context = export;
    export->request.make_room = make_room;
    export->request.context = upload;

    bool was_read = export->is_json ? read_json(export, error)
                                    : otlp_request_read(&export->request, upload->body, error);
    return was_read && load_records(export, error) && upload_commit(upload, &reply->body, error);
}

static bool handle(GbRequest *request, GbOtlpSignal signal, const char *dataset, GbReply *reply,
                   GbError *error)
{
    Export export = {
        .request = {.arena = request->arena, .signal = signal, .limits = request->gateway->limits},
        .is_json = has_type(request, JSON_TYPE),
    };
    if (!export.is_json && !is_protobuf(request)) {
        error_fill(error, GB_ERROR_INVALID,
                   "OTLP needs the Content-Type " GB_PROTOBUF_TYPE " or " JSON_TYPE);
        reply->status = UNSUPPORTED_MEDIA_TYPE;
        explain_otlp(request, reply, error);
        return true;
    }

    reply->content_type = export.is_json ? JSON_TYPE : GB_PROTOBUF_TYPE;
    bool was_stored =
        upload_open(&export.upload, request, dataset, error) && store(&export, reply, error);
    upload_close(&export.upload);
    return was_stored;
}

bool route_otlp_logs(GbRequest *request, GbReply *reply, GbError *error)
{
    return handle(request, GB_OTLP_LOGS, "logs", reply, error);
}

bool route_otlp_traces(GbRequest *request, GbReply *reply, GbError *error)
{
    return handle(request, GB_OTLP_TRACES, "traces", reply, error);
}
