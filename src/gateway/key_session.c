#include "gateway/key_session.h"

#include <poll.h>

#include "catalog/login.h"
#include "common/plain_text.h"

GbSession *key_session_open(GbRequest *request, GbError *error)
{
    /* libpq keeps copies of the request, and of the server's reading of it. */
    if (!request_claim_memory(request, 4 * request->body.length, error) ||
        !request_claim_session(request, error))
        return NULL;

    const GbIdentity *identity = &request->identity;
    const char *login = login_as_user(request->arena, identity->catalog->server,
                                      identity->caller.login, request->key);
    login = login_taking_role(request->arena, login, identity->caller.role);
    GbSession *session = session_open(login, false, error);
    if (session)
        session_watch(session, request_socket(request), POLLRDHUP);
    return session;
}

GbBytes key_session_body(const GbRequest *request)
{
    GbBytes body = request->body;
    GbBytes mark = bytes_of(GB_BYTE_ORDER_MARK);
    if (!bytes_start_with(body, mark))
        return body;
    return (GbBytes){body.data + mark.length, body.length - mark.length};
}
