#include "store/s3_client.h"

#include <pthread.h>

#include "common/clock.h"
#include "common/random.h"
#include "store/driver.h"

#define FIRST_BACK_OFF (100 * GB_MILLISECOND)
#define LONGEST_BACK_OFF (10 * GB_SECOND)

enum {
    /* Ranged reads are bound by latency, and uploads by bandwidth. */
    PARALLEL_READS = 32,
    PARALLEL_UPLOADS = 4,
    IDLE_POOL_LIMIT = 8,
    /* How soon a cancel, or a retry that is due, is noticed. */
    POLL_MILLISECONDS = 10,
};

struct GbS3Client {
    GbS3Settings settings;
    pthread_mutex_t lock;
    /* A multi handle owns its connections and serves one thread at a time. */
    CURLM *idle_pools[IDLE_POOL_LIMIT];
    size_t idle_count;
};

/* A place for one request at a time. It keeps its request while backing off. */
typedef struct {
    GbS3Attempt attempt;
    long attempts;
    int64_t due;
} Lane;

typedef struct {
    const GbS3Settings *settings;
    GbArena *arena;
    GbIo *io;
    CURLM *pool;
    GbCredentials credentials;
    GbRandom jitter;

    GbS3Request *requests;
    size_t count;
    size_t started;
    size_t finished;
    Lane *lanes;
    size_t lane_count;
} Run;

GbS3Client *s3_client_open(GbArena *arena, const char *location, GbError *error)
{
    GbS3Client *client = ARENA_NEW(arena, GbS3Client);
    GbCredentials credentials;
    if (!s3_settings_load(arena, location, &client->settings, error) ||
        !credentials_load(arena, &credentials, error))
        return NULL;

    curl_global_init(CURL_GLOBAL_DEFAULT);
    pthread_mutex_init(&client->lock, NULL);
    return client;
}

void s3_client_close(GbS3Client *client)
{
    for (size_t i = 0; i < client->idle_count; i++)
        curl_multi_cleanup(client->idle_pools[i]);
    pthread_mutex_destroy(&client->lock);
    curl_global_cleanup();
}

const GbS3Settings *s3_client_settings(const GbS3Client *client)
{
    return &client->settings;
}

static CURLM *take_pool(GbS3Client *client)
{
    pthread_mutex_lock(&client->lock);
    CURLM *pool = client->idle_count > 0 ? client->idle_pools[--client->idle_count] : NULL;
    pthread_mutex_unlock(&client->lock);

    if (!pool) {
        pool = curl_multi_init();
        curl_multi_setopt(pool, CURLMOPT_MAXCONNECTS, (long)PARALLEL_READS);
    }
    return pool;
}

static void return_pool(GbS3Client *client, CURLM *pool)
{
    pthread_mutex_lock(&client->lock);
    bool kept = client->idle_count < IDLE_POOL_LIMIT;
    if (kept)
        client->idle_pools[client->idle_count++] = pool;
    pthread_mutex_unlock(&client->lock);

    if (!kept)
        curl_multi_cleanup(pool);
}

static void start_what_is_due(Run *run)
{
    int64_t now = clock_monotonic();
    for (Lane *lane = run->lanes; lane < run->lanes + run->lane_count; lane++) {
        if (!lane->attempt.request && run->started < run->count)
            *lane = (Lane){.attempt = {&run->requests[run->started++], run->settings}};
        if (!lane->attempt.request || lane->attempt.handle || lane->due > now)
            continue;

        s3_attempt_begin(&lane->attempt, run->arena, &run->credentials);
        curl_easy_setopt(lane->attempt.handle, CURLOPT_PRIVATE, lane);
        curl_multi_add_handle(run->pool, lane->attempt.handle);
        lane->attempts++;
        run->io->requests++;
    }
}

static void end_attempt(const Run *run, Lane *lane)
{
    if (!lane->attempt.handle)
        return;

    curl_multi_remove_handle(run->pool, lane->attempt.handle);
    s3_attempt_end(&lane->attempt);
}

/* Doubles with each attempt. Half of it is random, so that clients do not return in step. */
static int64_t back_off(Run *run, long attempts)
{
    int64_t half = GB_MIN(FIRST_BACK_OFF << GB_MIN(attempts - 1, 20), LONGEST_BACK_OFF) / 2;
    return half + (int64_t)random_below(&run->jitter, (uint64_t)half);
}

/* Frees the lane, or sets it to try again. False if its request has failed for good. */
static bool settle(Run *run, Lane *lane, CURLcode result, GbError *error)
{
    GbS3Request *request = lane->attempt.request;
    GbError fault = {0};
    bool succeeded = s3_attempt_judge(&lane->attempt, result, &fault);
    end_attempt(run, lane);

    request->absent = !succeeded && error_means_absent(&fault);
    if (succeeded || (request->absent && request->may_be_absent)) {
        lane->attempt.request = NULL;
        run->finished++;
        return true;
    }

    if (fault.kind == GB_ERROR_UNAVAILABLE && !request->is_hurried &&
        lane->attempts < run->settings->max_attempts) {
        lane->due = clock_monotonic() + back_off(run, lane->attempts);
        return true;
    }

    *error = fault;
    if (lane->attempts > 1)
        error_prefix(error, "after %ld attempts", lane->attempts);
    if (!request->key)
        return error_context(error, "listing %s failed", run->settings->name);
    return error_context(error, "%s of object %s%s failed", request->method, run->settings->name,
                         request->key);
}

static bool step(Run *run, GbError *error)
{
    start_what_is_due(run);

    int count;
    CURLMcode code = curl_multi_poll(run->pool, NULL, 0, POLL_MILLISECONDS, NULL);
    if (code == CURLM_OK)
        code = curl_multi_perform(run->pool, &count);
    if (code != CURLM_OK)
        return error_set(error, GB_ERROR_INTERNAL, "libcurl: %s", curl_multi_strerror(code));

    for (;;) {
        const CURLMsg *done = curl_multi_info_read(run->pool, &count);
        if (!done)
            return true;

        void *lane = NULL;
        curl_easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &lane);
        if (!settle(run, lane, done->data.result, error))
            return false;
    }
}

bool s3_client_run(GbS3Client *client, GbArena *arena, GbS3Request *requests, size_t count,
                   GbIo *io, GbError *error)
{
    if (count == 0)
        return true;

    Run run = {
        .settings = &client->settings,
        .arena = arena,
        .io = io,
        .jitter = {(uint64_t)clock_now()},
        .requests = requests,
        .count = count,
        .lane_count = GB_MIN(count, (size_t)(requests->into ? PARALLEL_READS : PARALLEL_UPLOADS)),
    };
    if (!credentials_load(arena, &run.credentials, error))
        return false;
    run.lanes = ARENA_ARRAY(arena, Lane, run.lane_count);
    run.pool = take_pool(client);

    bool going = true;
    while (going && run.finished < count)
        going = io_check(io, error) && step(&run, error);

    for (size_t i = 0; i < run.lane_count; i++)
        end_attempt(&run, &run.lanes[i]);
    return_pool(client, run.pool);
    return going;
}
