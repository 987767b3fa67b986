#include "common/priority.h"

#include <pthread.h>
#include <sys/resource.h>

enum {
    /* A thread this much nicer than another gets a tenth of a core that they share. */
    BULK_NICENESS = 10,
};

typedef struct {
    GbPriorityWork *work;
    void *context;
    GbError *error;
    bool succeeded;
} Job;

/* On Linux, "this process" means the calling thread alone. */
void priority_lower(void)
{
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + BULK_NICENESS);
}

static void *run_lowered(void *argument)
{
    Job *job = argument;
    priority_lower();
    job->succeeded = job->work(job->context, job->error);
    return NULL;
}

bool priority_run(bool is_bulk, GbPriorityWork *work, void *context, GbError *error)
{
    Job job = {.work = work, .context = context, .error = error};
    pthread_t thread;
    if (!is_bulk || pthread_create(&thread, NULL, run_lowered, &job) != 0)
        return work(context, error);

    pthread_join(thread, NULL);
    return job.succeeded;
}
