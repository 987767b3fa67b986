#include <microhttpd.h>

#include "common/clock.h"
#include "gateway/route.h"

#define MEMORY_PATIENCE (10 * GB_SECOND)

const char *request_header(const GbRequest *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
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
    int64_t patience = request->work_memory_held ? 0 : MEMORY_PATIENCE;
    return budget_take(&request->gateway->work_memory, &request->work_memory_held, bytes,
                       patience) ||
           error_set(error, GB_ERROR_UNAVAILABLE, "the gateway has no memory for more requests");
}
