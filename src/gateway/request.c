#include "gateway/request.h"

#include <microhttpd.h>
#include <strings.h>

#include "common/clock.h"
#include "common/quantity.h"

#define PATIENCE (10 * GB_SECOND)

GbRequest request_create(GbGateway *gateway, GbArena *arena)
{
    return (GbRequest){
        .gateway = gateway,
        .arena = arena,
        .body = bytes_of(""),
        .received.arena = arena,
    };
}

void request_destroy(GbRequest *request)
{
    budget_release(&request->gateway->body_memory, &request->body_memory);
    budget_release(&request->gateway->work_memory, &request->work_memory);
    budget_release(&request->gateway->sql_sessions, &request->sql_session);
    arena_destroy(request->arena);
}

static bool check_scope(const GbIdentity *identity, GbRouteNeed need, GbError *error)
{
    const GbCaller *caller = &identity->caller;
    bool is_operator = caller->tenant_id == 0;
    if ((need == GB_NEEDS_INGEST ? caller->may_ingest : caller->may_read) ||
        (need == GB_NEEDS_READ_OR_OPERATOR && is_operator))
        return true;

    error_fill(error, GB_ERROR_FORBIDDEN, "the API key lacks the scope %s",
               need == GB_NEEDS_INGEST ? "ingest" : "read");
    error_fill_hint(error, "`gobble key create --scope` makes one that has it.");
    return keys_audit_refusal(identity, error);
}

bool request_authenticate(GbRequest *request, GbRouteNeed need, GbError *error)
{
    request->key = keys_extract(request->arena, request_header(request, "Authorization"), error);
    if (!request->key || !keys_identify(request->gateway->keys, request->arena, request->key,
                                        &request->identity, error))
        return false;

    const GbCaller *caller = &request->identity.caller;
    GbHolding nothing = {.tenant_id = caller->tenant_id, .has_neighbours = caller->has_neighbours};
    request->body_memory = nothing;
    request->work_memory = nothing;
    request->sql_session = nothing;
    return check_scope(&request->identity, need, error);
}

bool request_check_dataset(const GbRequest *request, const char *dataset, GbError *error)
{
    const char *allowed = request->identity.caller.datasets;
    if (!allowed[0] || strstr(allowed, arena_printf(request->arena, "/%s/", dataset)))
        return true;

    /* The name is left out, as it is the sender's text and could fill the audit log. */
    error_fill(error, GB_ERROR_FORBIDDEN, "the API key does not reach this dataset");
    error_fill_hint(error, "`gobble key list` shows those that it does.");
    return keys_audit_refusal(&request->identity, error);
}

bool request_check_size(const GbRequest *request, uint64_t size, GbError *error)
{
    size_t limit = request->gateway->limits.request_bytes;
    if (size <= limit)
        return true;

    error_set(error, GB_ERROR_LIMIT, "the request is larger than the limit of %s",
              quantity_format_size(request->arena, limit));
    return error_hint(error, "Send smaller requests, or raise --max-request-size.");
}

bool request_keep_piece(GbRequest *request, GbBytes piece, GbError *error)
{
    if (piece.length == 0)
        return true;
    if (!budget_take(&request->gateway->body_memory, &request->body_memory, piece.length, 0))
        return error_set(error, GB_ERROR_UNAVAILABLE, "the gateway is receiving too much at once");

    buffer_append_bytes(&request->received, piece);
    request->body = buffer_bytes(&request->received);
    return true;
}

const char *request_header(const GbRequest *request, const char *name)
{
    if (request->connection)
        return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);

    for (size_t i = 0; i < request->headers.count; i++) {
        if (strcasecmp(request->headers.items[i].name, name) == 0)
            return request->headers.items[i].value;
    }
    return NULL;
}

const char *request_parameter(const GbRequest *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

int request_socket(const GbRequest *request)
{
    return MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
        ->connect_fd;
}

bool request_claim_memory(GbRequest *request, size_t bytes, GbError *error)
{
    /* Requests that wait while they hold memory could all be waiting for each other. */
    int64_t patience = request->work_memory.amount ? 0 : PATIENCE;
    return budget_take(&request->gateway->work_memory, &request->work_memory, bytes, patience) ||
           error_set(error, GB_ERROR_UNAVAILABLE, "the gateway has no memory for more requests");
}

bool request_claim_session(GbRequest *request, GbError *error)
{
    return budget_take(&request->gateway->sql_sessions, &request->sql_session, 1, PATIENCE) ||
           error_set(error, GB_ERROR_UNAVAILABLE, "too many queries are running");
}
