#include "lifecycle/building/sealed_rows.h"

#include "segment/restore.h"

typedef struct {
    int64_t segment_id;
    const GbSegmentIndex *index;
    GbBytes object;
    size_t number;
    size_t first_row; /* its place among all the rows */
} Block;

typedef struct {
    GbError error;
    int64_t segment_id;
} Failure;

typedef struct {
    GbArena *scratch;
    GbLoadedRows *loaded;
    GB_ARRAY(Block) blocks;
    size_t row_count;
    Failure *failures; /* for each lane */
} Reading;

/* `object` has no data if the store lacks some of it. */
static bool list_blocks(Reading *reading, const GbSourceSegment *source, GbBytes object,
                        GbError *error)
{
    const char *key = source->parquet.key;
    if (!object.data)
        return error_set(error, GB_ERROR_CORRUPT, "object %s is missing or cut short", key);

    GbSha256 found = hash_sha256(object);
    if (memcmp(&found, &source->parquet.sha256, sizeof(found)) != 0)
        return error_set(error, GB_ERROR_CORRUPT, "object %s does not match its SHA-256", key);

    GbCursor cursor = cursor_over(object);
    cursor_take(&cursor, source->index.offset);
    GbBytes index_bytes = cursor_take(&cursor, source->index.length);
    if (cursor.failed || hash64(index_bytes) != source->index.checksum)
        return error_set(error, GB_ERROR_CORRUPT, "the catalog misplaces the index of %s", key);

    const GbSegmentIndex *index = segment_index_decode(reading->scratch, key, index_bytes, error);
    if (!index)
        return false;

    for (size_t number = 0; number < segment_block_count(index); number++) {
        Block block = {source->id, index, object, number, reading->row_count};
        ARRAY_PUSH(reading->scratch, &reading->blocks, block);
        reading->row_count += segment_block_info(index, number).row_count;
    }
    return true;
}

/* All at once, as a store far away would take long over many small objects in turn. */
static bool fetch_objects(Reading *reading, const GbDutyContext *context,
                          const GbSourceSegments *sources, int64_t *unreadable_id, GbError *error)
{
    GbStoreRead *reads = ARENA_ARRAY(reading->scratch, GbStoreRead, sources->count);
    bool *absent = ARENA_ARRAY(reading->scratch, bool, sources->count);
    for (size_t i = 0; i < sources->count; i++) {
        const GbObjectRecord *object = &sources->items[i].parquet;
        char *into = arena_alloc(reading->scratch, object->bytes, 1);
        reads[i] = (GbStoreRead){.key = object->key, .length = object->bytes, .into = into};
    }
    if (!store_read_optional(context->store, reads, sources->count, absent, context->io, error))
        return false;

    for (size_t i = 0; i < sources->count; i++) {
        GbBytes object = {absent[i] ? NULL : reads[i].into, reads[i].length};
        if (!list_blocks(reading, &sources->items[i], object, error)) {
            *unreadable_id = sources->items[i].id;
            return false;
        }
    }
    return true;
}

static void restore_block(void *context, size_t index, size_t lane)
{
    const Reading *reading = context;
    const Block *block = &reading->blocks.items[index];
    GbLoadedRows *loaded = reading->loaded;
    Failure *failure = &reading->failures[lane];

    GbEventRef *rows = loaded->rows.items + loaded->rows.count + block->first_row;
    if (!segment_restore_block(loaded->arenas[lane], block->index, block->number, block->object,
                               rows, &failure->error))
        failure->segment_id = block->segment_id;
}

static bool restore_blocks(Reading *reading, GbArena *arena, int64_t *unreadable_id, GbError *error)
{
    GbLoadedRows *loaded = reading->loaded;
    ARRAY_RESERVE(arena, &loaded->rows, reading->row_count);
    reading->failures = ARENA_ARRAY(reading->scratch, Failure, loaded->arena_count);
    parallel_for(reading->blocks.count, restore_block, reading);

    for (size_t lane = 0; lane < loaded->arena_count; lane++) {
        if (reading->failures[lane].segment_id != 0) {
            *unreadable_id = reading->failures[lane].segment_id;
            *error = reading->failures[lane].error;
            return false;
        }
    }
    loaded->rows.count += reading->row_count;
    return true;
}

bool sealed_rows_read(const GbDutyContext *context, const GbSourceSegments *sources,
                      GbSealedRows *sealed, GbError *error)
{
    *sealed = (GbSealedRows){.loaded = loaded_rows_create(context->arena)};
    Reading reading = {.scratch = arena_create(), .loaded = &sealed->loaded};
    bool read = fetch_objects(&reading, context, sources, &sealed->unreadable_id, error) &&
                restore_blocks(&reading, context->arena, &sealed->unreadable_id, error);

    for (size_t i = 0; i < reading.blocks.count; i++) {
        const Block *block = &reading.blocks.items[i];
        ARRAY_PUSH(context->arena, &sealed->blocks,
                   segment_block_info(block->index, block->number));
    }
    arena_destroy(reading.scratch);
    return read;
}

GbPivot *sealed_rows_pivot(GbArena *arena, const GbSealedRows *sealed)
{
    uint32_t *starts = ARENA_ARRAY(arena, uint32_t, sealed->blocks.count + 1);
    for (size_t i = 0; i < sealed->blocks.count; i++)
        starts[i + 1] = starts[i] + sealed->blocks.items[i].row_count;
    return pivot_build(arena, sealed->loaded.rows.items, starts, sealed->blocks.count);
}
