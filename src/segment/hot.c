/* A hot batch as a block. */
#include "segment/assemble.h"
#include "segment/block_kind.h"
#include "segment/layout.h"

typedef struct {
    GbBlock base;
    const GbEvents *events;
    int64_t first_event_id;
    int64_t ingest_time;
} HotBlock;

static GbVector fixed_integers(GbArena *arena, const HotBlock *block, size_t chunk, GbRows rows)
{
    const int64_t *times = block->events->times.items;

    if (chunk == GB_CHUNK_INGEST_TIME) {
        const uint32_t *codes = ARENA_ARRAY(arena, uint32_t, rows.count);
        return (GbVector){.entry_count = 1, .codes = codes, .integers = &block->ingest_time};
    }
    if (chunk == GB_CHUNK_EVENT_TIME && !rows.numbers)
        return (GbVector){.entry_count = rows.count, .integers = times};

    int64_t *integers = ARENA_UNSET_ARRAY(arena, int64_t, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        uint32_t row = rows_at(rows, i);
        integers[i] = chunk == GB_CHUNK_EVENT_TIME ? times[row] : block->first_event_id + row;
    }
    return (GbVector){.entry_count = rows.count, .integers = integers};
}

static GbFoundLeaves find_leaves(GbArena *arena, const GbEvents *events, GbField field, GbRows rows)
{
    const GbBytes *paths = events->paths.strings.items;
    const bool *wanted = leaves_want(arena, field, paths, events->paths.strings.count);
    if (!wanted)
        return (GbFoundLeaves){0};

    const uint32_t *codes = events->leaf_paths.items;
    GbFoundLeaves found = leaves_find(arena, events->leaf_starts.items, codes, wanted, rows);
    for (size_t i = 0; i < found.count; i++) {
        uint32_t place = found.places[i];
        found.leaves[i] = (GbLeaf){paths[codes[place]], events->leaf_values.items[place]};
    }
    return found;
}

static bool read_hot(GbArena *arena, GbBlock *base, GbField field, GbRows rows, GbVector *vector,
                     GbError *error)
{
    (void)error;
    const HotBlock *block = (const HotBlock *)base;

    size_t chunk = 0;
    if (layout_find_fixed_chunk(field.path, &chunk)) {
        *vector = integers_read(arena, fixed_integers(arena, block, chunk, rows), field.reading);
        return true;
    }

    GbPathParts parts = {.loose = find_leaves(arena, block->events, field, rows)};
    *vector = values_read(arena, assemble_values(arena, field, &parts, rows.count), field.reading);
    return true;
}

GbBlock *block_open_hot(GbArena *arena, const GbEvents *events, int64_t first_event_id,
                        int64_t ingest_time)
{
    HotBlock *block = ARENA_NEW(arena, HotBlock);
    *block = (HotBlock){{.read = read_hot}, events, first_event_id, ingest_time};
    return &block->base;
}
