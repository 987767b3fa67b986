/* POST /v1/plan. The catalog reads the request and makes the plan, with just the key's rights. */
#include "gateway/key_session.h"
#include "gateway/routes.h"

/* Reads on past the plan's row, as its files are held only once the statement has committed. */
static bool read_plan(GbRequest *request, GbSession *session, GbBuffer *plan, GbError *error)
{
    GbStep step = {.kind = GB_STEP_WAITING};
    while (step.kind != GB_STEP_ALL_DONE) {
        if (!session_next(session, true, &step, error))
            return false;
        if (step.kind != GB_STEP_ROW)
            continue;

        if (!request_claim_memory(request, strlen(step.cells[0]), error))
            return false;
        buffer_printf(plan, "%s\n", step.cells[0]);
    }
    return true;
}

bool route_plan(GbRequest *request, GbReply *reply, GbError *error)
{
    GbSession *session = key_session_open(request, error);
    if (!session)
        return false;

    const char *call = "SELECT gobble.requested_plan($1::jsonb)";
    bool planned = session_start_call(session, call, key_session_body(request), error) &&
                   read_plan(request, session, &reply->body, error);
    if (session_sqlstate(session))
        reply->sqlstate = arena_strdup(request->arena, session_sqlstate(session));
    session_close(session);
    return planned;
}
