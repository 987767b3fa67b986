#include "executor/hot.h"

#include "event/batch.h"

typedef struct {
    int64_t tenant_id;
    GbSha256 hash;
} Key;

static Key key_of(const GbJob *job, size_t batch)
{
    return (Key){job->task->tenant_id, job->task->batches.items[batch].hash};
}

static GbBytes key_bytes(const Key *key)
{
    return (GbBytes){(const char *)key, sizeof(*key)};
}

static bool receive_blob(GbJob *job, GbChannel *channel, size_t batch, GbError *error)
{
    GbArena *arena = arena_create();
    GbBytes *blob = ARENA_NEW(arena, GbBytes);
    Key key = key_of(job, batch);

    bool received = channel_receive(channel, arena, GB_MESSAGE_BATCH, blob, error);
    if (received && memcmp(hash_sha256(*blob).bytes, key.hash.bytes, GB_SHA256_SIZE) != 0) {
        received = error_set(error, GB_ERROR_CORRUPT, "the hot batch from event %lld on is damaged",
                             (long long)job->task->batches.items[batch].first_event_id);
    }
    if (!received) {
        arena_destroy(arena);
        return false;
    }

    job->blobs[batch] = lru_insert(job->caches->blobs, key_bytes(&key), arena, blob);
    return true;
}

bool hot_gather(GbJob *job, GbChannel *channel, GbError *error)
{
    size_t count = job->task->batches.count;
    job->blobs = ARENA_ARRAY(job->arena, GbLruEntry *, count);

    GbBuffer need = {.arena = job->arena};
    size_t start = message_start(&need, GB_MESSAGE_NEED);
    for (size_t batch = 0; batch < count; batch++) {
        Key key = key_of(job, batch);
        job->blobs[batch] = lru_find(job->caches->blobs, key_bytes(&key));
        if (!job->blobs[batch])
            buffer_put_varint(&need, batch);
    }
    if (need.length == GB_MESSAGE_HEADER_SIZE)
        return true;

    message_finish(&need, start);
    if (!channel_send(channel, buffer_bytes(&need), error))
        return false;

    /* The backend sends them all regardless, so a damaged one must not end the reading. */
    bool all_whole = true;
    for (size_t batch = 0; batch < count && !channel->broken; batch++) {
        if (!job->blobs[batch] && !receive_blob(job, channel, batch, error))
            all_whole = false;
    }
    return all_whole;
}

void hot_release(GbJob *job)
{
    for (size_t batch = 0; batch < job->task->batches.count; batch++)
        lru_release(job->blobs[batch]);
}

bool hot_is_decoded(const GbJob *job, size_t batch)
{
    Key key = key_of(job, batch);
    GbLruEntry *entry = lru_find(job->caches->batches, key_bytes(&key));
    lru_release(entry);
    return entry != NULL;
}

GbLruEntry *hot_events(const GbJob *job, size_t batch, GbError *error)
{
    Key key = key_of(job, batch);
    GbLruEntry *entry = lru_find(job->caches->batches, key_bytes(&key));
    if (entry)
        return entry;

    GbArena *arena = arena_create();
    const GbEvents *events =
        batch_decode(arena, *(const GbBytes *)lru_value(job->blobs[batch]), error);
    if (!events) {
        arena_destroy(arena);
        return NULL;
    }
    return lru_insert(job->caches->batches, key_bytes(&key), arena, events);
}
