#include "common/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "common/bytes.h"

enum {
    MAX_LANES = 256,
};

typedef struct {
    GbParallelWork *work;
    void *context;
    size_t count;
    atomic_size_t next_index;
    atomic_size_t next_lane;
} Job;

size_t parallel_core_count(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof(cores), &cores) != 0)
        return 1;
    return GB_MIN((size_t)CPU_COUNT(&cores), MAX_LANES);
}

static void *run_lane(void *argument)
{
    Job *job = argument;
    size_t lane = job->next_lane++;
    for (size_t index = job->next_index++; index < job->count; index = job->next_index++)
        job->work(job->context, index, lane);
    return NULL;
}

void parallel_for(size_t count, GbParallelWork *work, void *context)
{
    Job job = {.work = work, .context = context, .count = count};
    size_t lanes = count > 1 ? GB_MIN(count, parallel_core_count()) : 1;

    /* A thread that cannot be started only leaves more for the others. */
    pthread_t threads[MAX_LANES];
    size_t started = 0;
    while (started + 1 < lanes && pthread_create(&threads[started], NULL, run_lane, &job) == 0)
        started++;

    run_lane(&job);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
}
