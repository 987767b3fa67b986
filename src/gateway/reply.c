#include "gateway/reply.h"

#include <gnutls/gnutls.h>
#include <microhttpd.h>
#include <sys/socket.h>

#include "common/json_text.h"

#define RETRY_AFTER_SECONDS "1"

enum {
    STREAM_BLOCK_BYTES = 64 * 1024,
};

typedef struct {
    const GbRequest *request;
    GbReply *reply;
    size_t sent; /* of the reply's body, which holds the present piece */
    GbStreamState state;
} GbStreaming;

static void append_field(GbBuffer *out, const char *name, const char *value)
{
    if (value && value[0]) {
        buffer_printf(out, ",\"%s\":", name);
        json_append_string(out, bytes_of(value));
    }
}

void reply_append_error(GbBuffer *out, const GbError *error, const char *sqlstate)
{
    buffer_append_string(out, "{\"error\":");
    json_append_string(out, bytes_of(error->message));
    append_field(out, "hint", error->hint);
    append_field(out, "sqlstate", sqlstate);
    buffer_append_string(out, "}\n");
}

void reply_set_error(GbReply *reply, const GbError *error)
{
    reply->status = error_http_status(error);
    reply->content_type = "application/json";
    reply->body.length = 0;
    reply_append_error(&reply->body, error, reply->sqlstate);
}

void reply_set_working(const GbRequest *request, bool working)
{
    MHD_set_connection_option(request->connection, MHD_CONNECTION_OPTION_TIMEOUT,
                              working ? 0U : request->gateway->idle_seconds);
}

static ssize_t read_stream(void *context, uint64_t position, char *into, size_t room)
{
    (void)position;
    GbStreaming *streaming = context;
    GbReply *reply = streaming->reply;

    while (streaming->sent == reply->body.length) {
        if (streaming->state == GB_STREAM_DONE)
            return MHD_CONTENT_READER_END_OF_STREAM;
        if (streaming->state == GB_STREAM_BROKEN)
            return MHD_CONTENT_READER_END_WITH_ERROR;

        streaming->sent = reply->body.length = 0;
        reply_set_working(streaming->request, true);
        streaming->state = reply->stream.next(reply->stream.context, &reply->body);
        reply_set_working(streaming->request, false);
    }

    size_t size = GB_MIN(room, reply->body.length - streaming->sent);
    memcpy(into, reply->body.data + streaming->sent, size);
    streaming->sent += size;
    return (ssize_t)size;
}

static struct MHD_Response *create_response(const GbRequest *request, GbReply *reply)
{
    if (!reply->stream.next)
        return MHD_create_response_from_buffer_static(reply->body.length, reply->body.data);

    GbStreaming *streaming = ARENA_NEW(request->arena, GbStreaming);
    *streaming = (GbStreaming){request, reply, 0, GB_STREAM_MORE};
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, read_stream,
                                             streaming, NULL);
}

bool reply_send(GbRequest *request, GbReply *reply, const char *allowed_method)
{
    struct MHD_Response *response = create_response(request, reply);
    if (!response)
        return false;

    MHD_add_response_header(response, "Content-Type", reply->content_type);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    for (const GbHeader *header = reply->headers; header && header->name; header++)
        MHD_add_response_header(response, header->name, header->value);
    if (allowed_method)
        MHD_add_response_header(response, "Allow", allowed_method);
    if (reply->status == MHD_HTTP_SERVICE_UNAVAILABLE)
        MHD_add_response_header(response, "Retry-After", RETRY_AFTER_SECONDS);
    if (reply->status == MHD_HTTP_UNAUTHORIZED) {
        MHD_add_response_header(response, "WWW-Authenticate", "Basic realm=\"PolyGobble\"");
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer realm=\"PolyGobble\"");
    }

    enum MHD_Result queued =
        MHD_queue_response(request->connection, (unsigned)reply->status, response);
    MHD_destroy_response(response);
    return queued == MHD_YES;
}

/* libmicrohttpd replies only before a body or after it, and a chunked one need never end. */
void reply_send_early(const GbRequest *request, const GbReply *reply)
{
    GbBuffer message = {.arena = request->arena};
    buffer_printf(&message,
                  "HTTP/1.1 %d %s\r\nConnection: close\r\nContent-Type: %s\r\n"
                  "Content-Length: %zu\r\n",
                  reply->status, MHD_get_reason_phrase_for((unsigned)reply->status),
                  reply->content_type, reply->body.length);
    if (reply->status == MHD_HTTP_SERVICE_UNAVAILABLE)
        buffer_append_string(&message, "Retry-After: " RETRY_AFTER_SECONDS "\r\n");
    buffer_append_string(&message, "\r\n");
    buffer_append_bytes(&message, buffer_bytes(&reply->body));

    const union MHD_ConnectionInfo *tls =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_GNUTLS_SESSION);
    if (tls && tls->tls_session)
        gnutls_record_send(tls->tls_session, message.data, message.length);
    else
        send(request_socket(request), message.data, message.length, MSG_NOSIGNAL);
}
