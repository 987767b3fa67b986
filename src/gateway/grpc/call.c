#include "gateway/grpc/call.h"

#include "common/log.h"
#include "gateway/grpc/framing.h"
#include "gateway/request.h"

#define SERVICES "/opentelemetry.proto.collector."

static const GbRoute methods[] = {
    {"POST", SERVICES "logs.v1.LogsService/Export", GB_NEEDS_INGEST, .handle = route_otlp_logs},
    {"POST", SERVICES "trace.v1.TraceService/Export", GB_NEEDS_INGEST, .handle = route_otlp_traces},
};

/* Keeping only these bounds what headers can take. */
static const char *const known_headers[] = {
    ":path",
    "authorization",
    "grpc-encoding",
    "idempotency-key",
};

void call_open(GbGrpcCall *call, GbGateway *gateway, GbArena *arena)
{
    *call =
        (GbGrpcCall){.request = request_create(gateway, arena_create()), .response.arena = arena};
}

void call_close(GbGrpcCall *call)
{
    request_destroy(&call->request);
    call->request.arena = NULL;
}

static void set_header(GbRequest *request, const char *name, GbBytes value)
{
    ARRAY_PUSH(request->arena, &request->headers,
               (GbHeader){name, arena_copy(request->arena, value).data});
}

void call_add_header(GbGrpcCall *call, GbBytes name, GbBytes value)
{
    for (size_t i = 0; i < COUNT_OF(known_headers); i++) {
        const char *known = known_headers[i];
        if (bytes_equal(name, bytes_of(known)) && !request_header(&call->request, known))
            set_header(&call->request, known, value);
    }
}

bool call_admit(GbGrpcCall *call)
{
    const char *path = request_header(&call->request, ":path");
    for (size_t i = 0; path && i < COUNT_OF(methods); i++) {
        if (strcmp(path, methods[i].pattern) == 0)
            call->route = &methods[i];
    }

    if (!call->route)
        return error_set(&call->error, GB_ERROR_NOT_FOUND,
                         "only the Export methods of OTLP's logs and traces are served");
    return request_authenticate(&call->request, call->route->need, &call->error);
}

bool call_receive(GbGrpcCall *call, GbBytes piece)
{
    GbRequest *request = &call->request;
    if (!request_keep_piece(request, piece, &call->error))
        return false;

    size_t arrived = request->body.length - GB_MIN(request->body.length, GB_GRPC_PREFIX_BYTES);
    size_t declared = grpc_declared_length(request->body);
    return request_check_size(request, GB_MAX(arrived, declared), &call->error);
}

/* Makes the request look as if its message had come over HTTP. */
static bool unwrap(GbRequest *request, GbError *error)
{
    bool is_compressed = false;
    if (!grpc_unframe(request->body, &request->body, &is_compressed, error))
        return false;

    set_header(request, "Content-Type", bytes_of(GB_PROTOBUF_TYPE));
    if (!is_compressed)
        return true;

    const char *encoding = request_header(request, "grpc-encoding");
    if (!encoding || (strcmp(encoding, "gzip") != 0 && strcmp(encoding, "zstd") != 0))
        return error_set(error, GB_ERROR_UNSUPPORTED,
                         "a compressed message needs the grpc-encoding gzip or zstd");
    set_header(request, "Content-Encoding", bytes_of(encoding));
    return true;
}

void call_run(GbGrpcCall *call)
{
    GbRequest *request = &call->request;
    GbReply reply = {.body.arena = request->arena};
    GbError error;
    if (unwrap(request, &error) && call->route->handle(request, &reply, &error)) {
        grpc_append_frame(&call->response, buffer_bytes(&reply.body));
        return;
    }

    call->error = error;
    if (error_http_status(&error) >= 500)
        log_failure(&error, "%s failed", call->route->pattern);
}
