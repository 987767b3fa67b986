#include "lifecycle/building/hot_rows.h"

#include <inttypes.h>

#include "catalog/batches.h"

enum {
    /* The blobs are fetched in this many parts, so that only one part is held beside the events. */
    FETCH_COUNT = 8,

    /* What a build takes: the pivot and postings for each leaf and path, and the object twice. */
    BUILD_BYTES_PER_LEAF = 36,
    BUILD_BYTES_PER_PATH = 300,
    BUILD_BYTES_PER_COMPRESSED_BYTE = 2,
};

typedef struct {
    const GbHotRows *hot;
    GbStoredBatches batches;
    const GbEvents **events; /* for each batch; NULL if it failed */
    GbError *errors;         /* for each lane */
} Decoding;

static void decode_batch(void *context, size_t index, size_t lane)
{
    Decoding *decoding = context;
    const GbStoredBatch *batch = &decoding->batches.items[index];
    GbError *error = &decoding->errors[lane];

    decoding->events[index] = batch_decode(decoding->hot->loaded.arenas[lane], batch->blob, error);
    if (!decoding->events[index])
        error_prefix(error, "from event %" PRId64, batch->first_event_id);
}

static void add_rows(GbArena *arena, GbHotRows *hot, const GbStoredBatch *batch,
                     const GbEvents *events)
{
    ARRAY_PUSH(arena, &hot->batch_ids, batch->first_event_id);
    hot->build_bytes += (events->leaf_values.count * BUILD_BYTES_PER_LEAF) +
                        (events->paths.strings.count * BUILD_BYTES_PER_PATH) +
                        (batch->blob.length * BUILD_BYTES_PER_COMPRESSED_BYTE);

    ARRAY_RESERVE(arena, &hot->loaded.rows, events_count(events));
    for (uint32_t i = 0; i < events_count(events); i++) {
        hot->loaded.rows.items[hot->loaded.rows.count++] = (GbEventRef){
            .time = events->times.items[i],
            .id = batch->first_event_id + i,
            .ingest_time = batch->ingest_time,
            .events = events,
            .index = i,
        };
    }
}

/* The catalog bounds the decoded events; what their build takes shows only once they are. */
static bool has_room(const GbHotRows *hot, const GbSealClaim *claim)
{
    return hot->build_bytes <= claim->seal_bytes + (claim->seal_bytes / 3);
}

static bool decode_batches(GbArena *arena, GbArena *scratch, GbStoredBatches batches,
                           const GbSealClaim *claim, GbHotRows *hot, GbError *error)
{
    Decoding decoding = {
        .hot = hot,
        .batches = batches,
        .events = ARENA_ARRAY(scratch, const GbEvents *, batches.count),
        .errors = ARENA_ARRAY(scratch, GbError, hot->loaded.arena_count),
    };
    parallel_for(batches.count, decode_batch, &decoding);

    for (size_t lane = 0; lane < hot->loaded.arena_count; lane++) {
        if (decoding.errors[lane].kind != GB_OK) {
            *error = decoding.errors[lane];
            return false;
        }
    }

    for (size_t i = 0; i < batches.count && has_room(hot, claim); i++)
        add_rows(arena, hot, &batches.items[i], decoding.events[i]);
    return true;
}

bool hot_rows_read(GbCatalog *catalog, GbArena *arena, const GbSealClaim *claim, GbHotRows *hot,
                   GbError *error)
{
    *hot = (GbHotRows){.loaded = loaded_rows_create(arena)};
    GbIdList due = {0};
    if (!catalog_batches_to_seal(catalog, arena, claim->dataset_id, &due, error))
        return false;

    GbArena *scratch = arena_create();
    size_t part_size = GB_MAX((due.count / FETCH_COUNT) + 1, hot->loaded.arena_count);
    bool succeeded = true;
    for (size_t start = 0; succeeded && start < due.count && has_room(hot, claim);
         start += part_size) {
        size_t count = GB_MIN(part_size, due.count - start);
        GbStoredBatches batches = {0};
        succeeded = catalog_read_batches(catalog, scratch, claim->dataset_id, due.items + start,
                                         count, &batches, error) &&
                    decode_batches(arena, scratch, batches, claim, hot, error);
        arena_reset(scratch);
    }

    arena_destroy(scratch);
    return succeeded;
}
