#include "executor/turns.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include "common/clock.h"

/* A tenant that has just had a query is likely to send another, which must not find a crowd. */
#define RECENT (2 * GB_SECOND)

typedef struct Waiter {
    pthread_cond_t called;
    bool has_turn;
    STAILQ_ENTRY(Waiter) in_line;
} Waiter;

struct GbShare {
    GbTurns *turns;
    int64_t tenant_id;
    size_t tasks;
    int64_t left_at;
    _Atomic int64_t another_left_at;

    /* For what follows. No other tenant takes it: a holder may be left long without a core. */
    pthread_mutex_t lock;
    size_t running;
    STAILQ_HEAD(, Waiter) line;
};

struct GbTurns {
    GbArena *arena;
    size_t threads;
    pthread_mutex_t lock; /* for joining and leaving */
    GB_ARRAY(GbShare *) shares;
    atomic_size_t busy_tenants;
    int64_t last_left_at;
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
        *spare = (GbShare){.turns = turns, .lock = PTHREAD_MUTEX_INITIALIZER};
        STAILQ_INIT(&spare->line);
        ARRAY_PUSH(turns->arena, &turns->shares, spare);
    }
    spare->tenant_id = tenant_id;
    spare->another_left_at = turns->last_left_at;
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

static void note_leaving(GbTurns *turns, GbShare *share)
{
    share->left_at = turns->last_left_at = clock_monotonic();
    for (size_t i = 0; i < turns->shares.count; i++) {
        if (turns->shares.items[i] != share)
            turns->shares.items[i]->another_left_at = share->left_at;
    }
    turns->busy_tenants--;
}

/* Wakes nobody: whoever waits does so behind a turn of its own tenant's, whose end calls it. */
void turns_leave(GbShare *share)
{
    GbTurns *turns = share->turns;
    pthread_mutex_lock(&turns->lock);
    if (--share->tasks == 0)
        note_leaving(turns, share);
    pthread_mutex_unlock(&turns->lock);
}

static bool has_room(const GbShare *share)
{
    size_t tenants = share->turns->busy_tenants;
    bool is_alone = tenants == 1 && clock_monotonic() - share->another_left_at >= RECENT;
    return is_alone || share->running < GB_MAX(share->turns->threads / tenants, 1);
}

static void call_waiters(GbShare *share)
{
    while (!STAILQ_EMPTY(&share->line) && has_room(share)) {
        Waiter *waiter = STAILQ_FIRST(&share->line);
        STAILQ_REMOVE_HEAD(&share->line, in_line);
        share->running++;
        waiter->has_turn = true;
        pthread_cond_signal(&waiter->called);
    }
}

void turn_begin(GbShare *share)
{
    Waiter waiter = {.called = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&share->lock);
    STAILQ_INSERT_TAIL(&share->line, &waiter, in_line);
    call_waiters(share);
    while (!waiter.has_turn)
        pthread_cond_wait(&waiter.called, &share->lock);
    pthread_mutex_unlock(&share->lock);
    pthread_cond_destroy(&waiter.called);
}

void turn_end(GbShare *share)
{
    pthread_mutex_lock(&share->lock);
    share->running--;
    call_waiters(share);
    pthread_mutex_unlock(&share->lock);
}
