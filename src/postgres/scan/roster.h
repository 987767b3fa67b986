/*
 * The workers that a backend can use, and which of them should get a task. The list is read from
 * the catalog a few times a second at most. A worker that has failed this backend is shunned for as
 * long as its lease could outlast it, unless there is no other.
 */
#pragma once

#include "postgres/dataset.h"
#include "query/assign.h"

/* Valid until the next call of anything here. */
GbWorkerAddresses roster_workers(const GbDataset *dataset);

/* Makes the next call read the catalog. */
void roster_expire(void);

void roster_shun(const GbWorkerAddress *worker);

/*
 * The worker that the key prefers among those with a thread to spare, or else the least loaded.
 * Gives `avoided`, which may be NULL, only if there is no other. False if there is none.
 */
bool roster_pick(const GbDataset *dataset, uint64 key, const GbWorkerAddress *avoided,
                 GbWorkerAddress *picked);

/* A task, counted in its worker's load for all the database's backends. Zeroed, it is not. */
typedef struct {
    struct pg_atomic_uint32 *counter;
} GbLoad;

GbLoad roster_add_load(const GbWorkerAddress *worker);

/* Safe while a transaction aborts. */
void roster_remove_load(GbLoad *load);

static inline GbAssignee assignee_of(const GbWorkerAddress *worker)
{
    return (GbAssignee){worker->cache_id, worker->threads};
}
