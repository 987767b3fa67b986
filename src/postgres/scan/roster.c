#include "postgres/scan/roster.h"

#include <port/atomics.h>

#include "common/clock.h"
#include "common/hash.h"
#include "postgres/scan/link.h"
#include "postgres/shared_area.h"

#define LIFETIME (100 * GB_MILLISECOND)
#define SHUNNING_TIME (15 * GB_SECOND)

enum {
    /* Workers that share a counter only seem busier than they are. */
    LOAD_COUNTERS = 4096,
};

typedef struct {
    LWLock lock; /* unused */
    pg_atomic_uint32 tasks[LOAD_COUNTERS];
} Loads;

typedef struct {
    GbArena *arena;
    GbWorkerAddresses live;
    int64 *shunned_until; /* for each */
    GbWorkerAddresses usable;
    int64 expires_at;
} Roster;

static Roster roster;

static int64 *shunning_of(const Roster *among, const GbWorkerAddress *worker)
{
    for (size_t i = 0; i < among->live.count; i++) {
        if (is_same_worker(&among->live.items[i], worker))
            return &among->shunned_until[i];
    }
    return NULL;
}

static void read_roster(const GbDataset *dataset, int64 now)
{
    /* The two take turns, so that an error in the reading leaves the old list whole. */
    static GbArena *spare;
    if (!spare)
        spare = arena_create();
    arena_reset(spare);

    Roster fresh = {spare, dataset_workers(spare, dataset), .expires_at = now + LIFETIME};
    fresh.shunned_until = ARENA_ARRAY(spare, int64, fresh.live.count);
    for (size_t i = 0; i < roster.live.count; i++) {
        int64 *shunned_until = shunning_of(&fresh, &roster.live.items[i]);
        if (shunned_until)
            *shunned_until = roster.shunned_until[i];
        else
            link_close_idle(&roster.live.items[i]);
    }

    for (size_t i = 0; i < fresh.live.count; i++) {
        if (fresh.shunned_until[i] <= now)
            ARRAY_PUSH(spare, &fresh.usable, fresh.live.items[i]);
    }
    spare = roster.arena;
    roster = fresh;
}

GbWorkerAddresses roster_workers(const GbDataset *dataset)
{
    int64 now = clock_monotonic();
    if (now >= roster.expires_at || roster.live.count == 0)
        read_roster(dataset, now);
    return roster.usable.count > 0 ? roster.usable : roster.live;
}

void roster_expire(void)
{
    roster.expires_at = 0;
}

void roster_shun(const GbWorkerAddress *worker)
{
    int64 *shunned_until = shunning_of(&roster, worker);
    if (shunned_until)
        *shunned_until = clock_monotonic() + SHUNNING_TIME;
    link_close_idle(worker);
    roster_expire();
}

static pg_atomic_uint32 *load_counter(const GbWorkerAddress *worker)
{
    static Loads *loads;
    if (!loads)
        loads = shared_area("gobble loads", sizeof(Loads));
    return &loads->tasks[hash64(bytes_of(worker->secret)) % LOAD_COUNTERS];
}

GbLoad roster_add_load(const GbWorkerAddress *worker)
{
    if (roster.live.count < 2)
        return (GbLoad){0};

    GbLoad load = {load_counter(worker)};
    pg_atomic_fetch_add_u32(load.counter, 1);
    return load;
}

void roster_remove_load(GbLoad *load)
{
    if (load->counter)
        pg_atomic_fetch_sub_u32(load->counter, 1);
    load->counter = NULL;
}

/* How many tasks each of its threads has already, in whole numbers. */
static uint32 backlog(const GbWorkerAddress *worker)
{
    return pg_atomic_read_u32(load_counter(worker)) / worker->threads;
}

static bool is_better(const GbWorkerAddress *a, const GbWorkerAddress *b, uint64 key)
{
    int order = GB_COMPARE(backlog(a), backlog(b));
    if (order != 0)
        return order < 0;
    return assign_preference(key, assignee_of(a)) > assign_preference(key, assignee_of(b));
}

static const GbWorkerAddress *best_of(GbWorkerAddresses workers, uint64 key,
                                      const GbWorkerAddress *avoided)
{
    const GbWorkerAddress *best = NULL;
    for (size_t i = 0; i < workers.count; i++) {
        const GbWorkerAddress *worker = &workers.items[i];
        if (!(avoided && is_same_worker(worker, avoided)) &&
            (!best || is_better(worker, best, key)))
            best = worker;
    }
    return best;
}

bool roster_pick(const GbDataset *dataset, uint64 key, const GbWorkerAddress *avoided,
                 GbWorkerAddress *picked)
{
    const GbWorkerAddress *best = best_of(roster_workers(dataset), key, avoided);
    if (!best)
        best = best_of(roster.live, key, avoided);
    if (!best)
        best = best_of(roster.live, key, NULL);

    if (best)
        *picked = *best;
    return best != NULL;
}
