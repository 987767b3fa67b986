/*
 * Each dataset has a queue. A caller that finds no commit under way commits all that is queued, for
 * the others too. So small requests share a commit without waiting for company, and only one thread
 * at a time uses what is remembered of the dataset.
 */
#include "ingest/writer.h"

#include <pthread.h>

#include "catalog/pool.h"
#include "ingest/commit.h"

enum {
    CONNECTION_COUNT = 12,
    /* A tenant can make its own commits wait, by leaving a transaction open. */
    CONNECTIONS_A_TENANT = 4,
    /* Datasets whose schemas are remembered while nobody writes to them. */
    MAX_IDLE_QUEUES = 1024,
};

typedef struct Queue {
    struct Queue *next; /* most recently used first */
    GbArena *arena;
    int64_t tenant_id;
    const char *dataset;
    size_t user_count;

    GbPendingWrite *waiting;
    GbPendingWrite **waiting_end;
    bool is_committing;
    pthread_cond_t commit_ended;
    GbDatasetMemory memory;
} Queue;

struct GbWriter {
    GbArena *arena;
    GbCatalogPool *pool;
    pthread_mutex_t lock; /* over the queues, but for the memory of one that is committing */
    Queue *queues;
    GB_ARRAY(int64_t) committers; /* the tenant of each commit under way */
    pthread_cond_t committer_left;
};

GbWriter *writer_create(const char *catalog)
{
    GbArena *arena = arena_create();
    GbWriter *writer = ARENA_NEW(arena, GbWriter);
    writer->arena = arena;
    writer->pool = catalog_pool_create(catalog, "gobble writer", CONNECTION_COUNT);
    pthread_mutex_init(&writer->lock, NULL);
    pthread_cond_init(&writer->committer_left, NULL);
    return writer;
}

static Queue *create_queue(const GbWriteRequest *request)
{
    GbArena *arena = arena_create();
    Queue *queue = ARENA_NEW(arena, Queue);
    queue->arena = arena;
    queue->tenant_id = request->tenant_id;
    queue->dataset = arena_strdup(arena, request->dataset);
    queue->waiting_end = &queue->waiting;
    pthread_cond_init(&queue->commit_ended, NULL);
    return queue;
}

static void remove_queue(Queue **link)
{
    Queue *queue = *link;
    *link = queue->next;
    schema_clear(&queue->memory.schema);
    pthread_cond_destroy(&queue->commit_ended);
    arena_destroy(queue->arena);
}

void writer_destroy(GbWriter *writer)
{
    if (!writer)
        return;

    while (writer->queues)
        remove_queue(&writer->queues);
    catalog_pool_destroy(writer->pool);
    pthread_mutex_destroy(&writer->lock);
    arena_destroy(writer->arena);
}

const GbPreparedBatch *writer_prepare(GbArena *arena, const GbEvents *events)
{
    GbPreparedBatch *prepared = ARENA_NEW(arena, GbPreparedBatch);
    prepared->batch = batch_encode(arena, events);
    prepared->tally.paths.arena = arena;
    tally_add_events(&prepared->tally, events);
    return prepared;
}

/* Finds or makes the request's queue and moves it to the front, dropping the long unused. */
static Queue *enter_queue(GbWriter *writer, const GbWriteRequest *request)
{
    Queue **link = &writer->queues;
    for (size_t passed = 0; *link; passed++) {
        if ((*link)->tenant_id == request->tenant_id &&
            strcmp((*link)->dataset, request->dataset) == 0)
            break;

        if (passed >= MAX_IDLE_QUEUES && (*link)->user_count == 0)
            remove_queue(link);
        else
            link = &(*link)->next;
    }

    Queue *queue = *link ? *link : create_queue(request);
    *link = queue->next;
    queue->next = writer->queues;
    writer->queues = queue;
    queue->user_count++;
    return queue;
}

static void join_committers(GbWriter *writer, int64_t tenant_id)
{
    for (;;) {
        size_t own = 0;
        for (size_t i = 0; i < writer->committers.count; i++)
            own += writer->committers.items[i] == tenant_id;
        if (own < CONNECTIONS_A_TENANT)
            break;
        pthread_cond_wait(&writer->committer_left, &writer->lock);
    }
    ARRAY_PUSH(writer->arena, &writer->committers, tenant_id);
}

static void leave_committers(GbWriter *writer, int64_t tenant_id)
{
    int64_t *place = writer->committers.items;
    while (*place != tenant_id)
        place++;
    *place = writer->committers.items[--writer->committers.count];
    pthread_cond_broadcast(&writer->committer_left);
}

/* Called with the lock, which it lets go of meanwhile. */
static void commit_waiting(GbWriter *writer, Queue *queue)
{
    queue->is_committing = true;
    join_committers(writer, queue->tenant_id);

    GbPendingWrite *writes = queue->waiting;
    queue->waiting = NULL;
    queue->waiting_end = &queue->waiting;
    pthread_mutex_unlock(&writer->lock);

    GbCatalog *catalog = catalog_pool_take(writer->pool);
    commit_writes(catalog, &queue->memory, writes);
    catalog_pool_give_back(writer->pool, catalog);

    pthread_mutex_lock(&writer->lock);
    for (GbPendingWrite *write = writes; write; write = write->next)
        write->is_done = true;
    leave_committers(writer, queue->tenant_id);
    queue->is_committing = false;
    pthread_cond_broadcast(&queue->commit_ended);
}

bool writer_commit(GbWriter *writer, GbArena *arena, const GbWriteRequest *request, GbBytes *reply,
                   GbError *error)
{
    GbPendingWrite *write = ARENA_NEW(arena, GbPendingWrite);
    write->request = request;
    write->arena = arena;

    pthread_mutex_lock(&writer->lock);
    Queue *queue = enter_queue(writer, request);
    *queue->waiting_end = write;
    queue->waiting_end = &write->next;

    while (!write->is_done) {
        if (queue->is_committing)
            pthread_cond_wait(&queue->commit_ended, &writer->lock);
        else
            commit_waiting(writer, queue);
    }
    queue->user_count--;
    pthread_mutex_unlock(&writer->lock);

    if (write->error.kind != GB_OK) {
        *error = write->error;
        return false;
    }
    *reply = write->reply;
    return true;
}
