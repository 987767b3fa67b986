#include "executor/turns.h"

#include <pthread.h>

#include "common/clock.h"

/* A tenant that has just had a query is likely to send another, which must not find a crowd. */
#define RECENT (2 * GB_SECOND)

struct GbShare {
    GbTurns *turns;
    int64_t tenant_id;
    size_t tasks;
    int64_t left_at;

    uint64_t asked;
    uint64_t ended;
    pthread_cond_t moved;
};

struct GbTurns {
    GbArena *arena;
    size_t threads;
    pthread_mutex_t lock;
    GB_ARRAY(GbShare *) shares;
    size_t busy_tenants;
};

GbTurns *turns_create(GbArena *arena, size_t threads)
{
    GbTurns *turns = ARENA_NEW(arena, GbTurns);
    *turns = (GbTurns){arena_create(), threads, .lock = PTHREAD_MUTEX_INITIALIZER};
    return turns;
}

void turns_destroy(GbTurns *turns)
{
    arena_destroy(turns->arena);
}

static bool is_present(const GbShare *share, int64_t now)
{
    return share->tasks > 0 || now - share->left_at < RECENT;
}

/* The tenant's own, or else one that nobody needs, so that there are never many. */
static GbShare *find_share(GbTurns *turns, int64_t tenant_id)
{
    int64_t now = clock_monotonic();
    GbShare *spare = NULL;
    for (size_t i = 0; i < turns->shares.count; i++) {
        GbShare *share = turns->shares.items[i];
        if (share->tenant_id == tenant_id)
            return share;
        if (!is_present(share, now))
            spare = share;
    }

    if (!spare) {
        spare = ARENA_NEW(turns->arena, GbShare);
        *spare = (GbShare){.turns = turns, .moved = PTHREAD_COND_INITIALIZER};
        ARRAY_PUSH(turns->arena, &turns->shares, spare);
    }
    spare->tenant_id = tenant_id;
    return spare;
}

GbShare *turns_join(GbTurns *turns, int64_t tenant_id, size_t most)
{
    pthread_mutex_lock(&turns->lock);
    GbShare *share = find_share(turns, tenant_id);
    if (share->tasks < most)
        turns->busy_tenants += share->tasks++ == 0;
    else
        share = NULL;
    pthread_mutex_unlock(&turns->lock);
    return share;
}

void turns_leave(GbShare *share)
{
    GbTurns *turns = share->turns;
    pthread_mutex_lock(&turns->lock);
    share->left_at = clock_monotonic();
    if (--share->tasks == 0) {
        turns->busy_tenants--;
        for (size_t i = 0; i < turns->shares.count; i++)
            pthread_cond_broadcast(&turns->shares.items[i]->moved);
    }
    pthread_mutex_unlock(&turns->lock);
}

static bool is_alone(const GbShare *share)
{
    const GbTurns *turns = share->turns;
    int64_t now = clock_monotonic();
    for (size_t i = 0; i < turns->shares.count; i++) {
        if (turns->shares.items[i] != share && is_present(turns->shares.items[i], now))
            return false;
    }
    return true;
}

static bool may_begin(const GbShare *share, uint64_t number)
{
    size_t at_once = GB_MAX(share->turns->threads / share->turns->busy_tenants, 1);
    return number < share->ended + at_once || is_alone(share);
}

void turn_begin(GbShare *share)
{
    pthread_mutex_lock(&share->turns->lock);
    uint64_t number = share->asked++;
    while (!may_begin(share, number))
        pthread_cond_wait(&share->moved, &share->turns->lock);
    pthread_mutex_unlock(&share->turns->lock);
}

void turn_end(GbShare *share)
{
    pthread_mutex_lock(&share->turns->lock);
    share->ended++;
    pthread_cond_broadcast(&share->moved);
    pthread_mutex_unlock(&share->turns->lock);
}
