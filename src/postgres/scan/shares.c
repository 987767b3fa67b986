#include "postgres/scan/shares.h"

GbWorkerShare *shares_of_worker(GbShares *shares, const char *worker, uint32 threads)
{
    foreach_ptr (GbWorkerShare, share, shares->workers) {
        if (strcmp(share->worker, worker) == 0)
            return share;
    }

    MemoryContext caller_memory = MemoryContextSwitchTo(shares->memory);
    GbWorkerShare *share = palloc_object(GbWorkerShare);
    *share = (GbWorkerShare){.worker = pstrdup(worker), .threads = threads};
    shares->workers = lappend(shares->workers, share);
    MemoryContextSwitchTo(caller_memory);
    return share;
}

void shares_add(GbShares *shares, const GbShares *more)
{
    foreach_ptr (GbWorkerShare, added, more->workers) {
        GbWorkerShare *share = shares_of_worker(shares, added->worker, added->threads);
        share->tasks += added->tasks;
        stats_add(&share->stats, &added->stats);
    }
    stats_add(&shares->total, &more->total);
    shares->retries += more->retries;
}

List *shares_taken(const GbShares *shares)
{
    MemoryContext caller_memory = MemoryContextSwitchTo(shares->memory);
    List *taken = NIL;
    foreach_ptr (GbWorkerShare, share, shares->workers) {
        if (share->tasks > 0)
            taken = lappend(taken, share);
    }
    MemoryContextSwitchTo(caller_memory);
    return taken;
}

double share_of_rows(const GbShares *shares, const GbWorkerShare *share)
{
    return (double)share->stats.rows_read / (double)Max(shares->total.rows_read, 1);
}

double share_utilisation(const GbWorkerShare *share)
{
    double capacity = (double)Max(share->stats.wall_time, 1) * share->threads;
    return Min((double)share->stats.cpu_time / capacity, 1);
}
