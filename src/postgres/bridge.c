#include "postgres/bridge.h"

#include <access/xact.h>
#include <utils/resowner.h>

static void destroy_arena(void *arena)
{
    arena_destroy(arena);
}

GbArena *arena_in_current_context(void)
{
    MemoryContextCallback *callback = palloc0_object(MemoryContextCallback);
    callback->func = destroy_arena;
    callback->arg = arena_create();
    MemoryContextRegisterResetCallback(CurrentMemoryContext, callback);
    return callback->arg;
}

int error_code(const GbError *error)
{
    const char *state = error_sqlstate(error);
    return MAKE_SQLSTATE(state[0], state[1], state[2], state[3], state[4]);
}

void raise_error(const GbError *error)
{
    ereport(ERROR, errcode(error_code(error)), errmsg("%s", error->message),
            error->hint[0] ? errhint("%s", error->hint) : 0);
}

ErrorData *attempt(void (*action)(void *context), void *context)
{
    MemoryContext memory = CurrentMemoryContext;
    ResourceOwner owner = CurrentResourceOwner;
    ErrorData *volatile failure = NULL;

    BeginInternalSubTransaction(NULL);
    MemoryContextSwitchTo(memory);
    PG_TRY();
    {
        action(context);
        ReleaseCurrentSubTransaction();
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(memory);
        failure = CopyErrorData();
        FlushErrorState();
        RollbackAndReleaseCurrentSubTransaction();
    }
    PG_END_TRY();
    MemoryContextSwitchTo(memory);
    CurrentResourceOwner = owner;

    if (failure && failure->sqlerrcode == ERRCODE_QUERY_CANCELED)
        ReThrowError(failure);
    return failure;
}

static void raise_exhaustion(size_t size)
{
    ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"),
            errdetail("Failed on a request of %zu bytes.", size));
}

void bridge_install(void)
{
    arena_on_exhaustion(raise_exhaustion);
}
