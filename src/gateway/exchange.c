#include "gateway/exchange.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "common/clock.h"
#include "common/log.h"
#include "gateway/reply.h"
#include "gateway/request.h"
#include "gateway/routes.h"
#include "gateway/watchdog.h"

#define LINGER_PATIENCE (5 * GB_SECOND)

typedef struct {
    GbRequest request;
    GbReply reply;
    const GbRoute *route;
    bool body_unread; /* the reply came first */
} GbExchange;

static GbExchange *exchange_create(GbGateway *gateway, struct MHD_Connection *connection)
{
    GbArena *arena = arena_create();
    GbExchange *exchange = ARENA_NEW(arena, GbExchange);
    exchange->request = request_create(gateway, arena);
    exchange->request.connection = connection;
    exchange->reply = (GbReply){
        .status = MHD_HTTP_OK,
        .content_type = "application/json",
        .body = {.arena = arena},
    };
    gateway->open_requests++;
    return exchange;
}

static void fail(GbExchange *exchange, const GbError *error)
{
    reply_set_error(&exchange->reply, error);
    const GbRoute *route = exchange->route;
    if (route && route->explain)
        route->explain(&exchange->request, &exchange->reply, error);
    if (exchange->reply.status >= MHD_HTTP_INTERNAL_SERVER_ERROR && route &&
        route->need != GB_NEEDS_NO_KEY)
        log_failure(error, "%s %s failed", route->method, route->pattern);
}

static bool takes_method(const GbRoute *route, const char *method)
{
    return strcmp(route->method, strcmp(method, "HEAD") == 0 ? "GET" : method) == 0;
}

/* Decides all that the headers can decide, before any of the body is read. */
static bool admit(GbExchange *exchange, const char *path, const char *method, GbError *error)
{
    GbRequest *request = &exchange->request;
    const GbRoute *route = exchange->route = routes_find(request, path);
    if (!route) {
        error_set(error, GB_ERROR_NOT_FOUND, "there is no route at this path");
        return error_hint(error, "Events go to POST /v1/datasets/NAME/events.");
    }
    if (!takes_method(route, method))
        return error_set(error, GB_ERROR_INVALID, "this route takes only %s", route->method);
    if (route->need != GB_NEEDS_NO_KEY && !request_authenticate(request, route->need, error))
        return false;

    const char *declared = request_header(request, "Content-Length");
    return !declared || request_check_size(request, strtoull(declared, NULL, 10), error);
}

static bool begin(GbExchange *exchange, const char *path, const char *method)
{
    GbError error;
    if (admit(exchange, path, method, &error))
        return true;

    fail(exchange, &error);
    const GbRoute *route = exchange->route;
    bool wrong_method = route && !takes_method(route, method);
    if (wrong_method)
        exchange->reply.status = MHD_HTTP_METHOD_NOT_ALLOWED;

    exchange->body_unread = true;
    return reply_send(&exchange->request, &exchange->reply, wrong_method ? route->method : NULL);
}

static bool receive(GbExchange *exchange, GbBytes piece)
{
    /* Without a key, nobody may fill the gateway's memory. */
    GbRequest *request = &exchange->request;
    GbError error;
    if (exchange->route->need == GB_NEEDS_NO_KEY ||
        (request_check_size(request, request->body.length + piece.length, &error) &&
         request_keep_piece(request, piece, &error)))
        return true;

    fail(exchange, &error);
    exchange->body_unread = true;
    reply_send_early(&exchange->request, &exchange->reply);
    return false;
}

static bool answer(GbExchange *exchange)
{
    GbRequest *request = &exchange->request;
    GbError error;
    reply_set_working(request, true);
    if (!exchange->route->handle(request, &exchange->reply, &error))
        fail(exchange, &error);
    reply_set_working(request, false);
    return reply_send(request, &exchange->reply, NULL);
}

enum MHD_Result exchange_advance(void *gateway, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *piece,
                                 size_t *piece_size, void **state)
{
    (void)version;
    bool keeps_connection;
    if (!*state) {
        *state = exchange_create(gateway, connection);
        watchdog_excuse(connection);
        keeps_connection = begin(*state, path, method);
        watchdog_expect(connection);
    } else if (*piece_size > 0) {
        keeps_connection = receive(*state, (GbBytes){piece, *piece_size});
        watchdog_credit(connection, *piece_size);
        *piece_size = 0;
    } else {
        watchdog_excuse(connection);
        keeps_connection = answer(*state);
    }
    return keeps_connection ? MHD_YES : MHD_NO;
}

/* Closing a socket with input unread resets it, and a client still sending would miss the reply. */
static void linger(int client)
{
    shutdown(client, SHUT_WR);

    char discarded[16 * 1024];
    struct pollfd input = {.fd = client, .events = POLLIN};
    int64_t deadline = clock_monotonic() + LINGER_PATIENCE;
    for (int64_t left = LINGER_PATIENCE; left > 0; left = deadline - clock_monotonic()) {
        if (poll(&input, 1, (int)(left / GB_MILLISECOND)) <= 0 ||
            recv(client, discarded, sizeof(discarded), 0) <= 0)
            return;
    }
}

void exchange_release(void *unused, struct MHD_Connection *connection, void **state,
                      enum MHD_RequestTerminationCode ending)
{
    (void)unused;
    (void)ending;
    watchdog_expect(connection);

    GbExchange *exchange = *state;
    if (!exchange)
        return;
    *state = NULL;

    GbGateway *gateway = exchange->request.gateway;
    int lingering = exchange->body_unread ? request_socket(&exchange->request) : -1;
    if (exchange->reply.stream.close)
        exchange->reply.stream.close(exchange->reply.stream.context);

    request_destroy(&exchange->request);
    gateway->open_requests--;

    if (lingering >= 0)
        linger(lingering);
}
