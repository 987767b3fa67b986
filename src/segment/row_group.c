#include "segment/row_group.h"

#include "segment/sources.h"

GbRowGroup row_group_open(GbArena *arena, const GbSegmentIndex *index, size_t number,
                          GbCache *cache, GbIo *io)
{
    return (GbRowGroup){
        .arena = arena,
        .index = index,
        .entry = &index->blocks[number],
        .cache = cache,
        .io = io,
        .fetched = ARENA_ARRAY(arena, GbBytes, index->chunk_count),
        .readers = ARENA_ARRAY(arena, GbChunkReader *, index->chunk_count),
    };
}

bool row_group_fetch(GbRowGroup *group, const GbField *fields, size_t count, GbError *error)
{
    const GbSegmentIndex *index = group->index;
    bool *needed = ARENA_ARRAY(group->arena, bool, index->chunk_count);
    for (size_t i = 0; i < count; i++)
        sources_mark_chunks(index, group->entry, fields[i], needed);

    GbCacheReadList reads = {0};
    for (size_t i = 0; i < index->chunk_count; i++) {
        GbCacheRead read = {.key = index->key, .extent = group->entry->chunks[i].extent};
        needed[i] &= !group->fetched[i].data;
        if (needed[i])
            ARRAY_PUSH(group->arena, &reads, read);
    }
    if (reads.count == 0)
        return true;
    if (!cache_read(group->cache, group->arena, reads.items, reads.count, group->io, error))
        return false;

    const GbCacheRead *next = reads.items;
    for (size_t i = 0; i < index->chunk_count; i++) {
        if (needed[i])
            group->fetched[i] = next++->bytes;
    }
    return true;
}

bool row_group_damaged(const GbRowGroup *group, size_t chunk, GbError *error)
{
    return error_set(error, GB_ERROR_CORRUPT,
                     "segment %s is damaged: column %zu of row group %td cannot be decoded",
                     group->index->key, chunk, group->entry - group->index->blocks);
}

GbChunkReader *row_group_load(GbRowGroup *group, size_t chunk, GbRows rows, GbError *error)
{
    GbChunkReader **reader = &group->readers[chunk];
    if (!*reader)
        *reader =
            chunk_open(group->arena, group->entry->chunks[chunk].shape, group->fetched[chunk]);
    if (*reader && chunk_load(*reader, rows.numbers, rows.count))
        return *reader;

    row_group_damaged(group, chunk, error);
    return NULL;
}

static const uint32_t *gather_codes(GbArena *arena, const uint32_t *codes, GbRows rows)
{
    uint32_t *gathered = ARENA_UNSET_ARRAY(arena, uint32_t, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        gathered[i] = codes[rows.numbers[i]];
    return gathered;
}

static GbVector gather_entries(GbArena *arena, const GbChunkReader *reader, const uint32_t *picks,
                               size_t count)
{
    GbParquetValues from = reader->entries;
    GbParquetValues to = {.numbers = arena_alloc(arena, count, parquet_value_size(from.type))};
    if (from.type == GB_PARQUET_BYTE_ARRAY) {
        for (size_t i = 0; i < count; i++)
            to.texts[i] = from.texts[picks[i]];
    } else {
        for (size_t i = 0; i < count; i++)
            to.numbers[i] = from.numbers[picks[i]];
    }

    bool *nulls = reader->nulls ? ARENA_UNSET_ARRAY(arena, bool, count) : NULL;
    for (size_t i = 0; nulls && i < count; i++)
        nulls[i] = reader->nulls[picks[i]];
    return (GbVector){.entry_count = count, .nulls = nulls, .integers = to.numbers};
}

bool row_group_select(GbRowGroup *group, size_t chunk, GbRows rows, GbVector *vector,
                      GbError *error)
{
    const GbChunkReader *reader = row_group_load(group, chunk, rows, error);
    if (!reader)
        return false;

    *vector = (GbVector){reader->entries.count, reader->codes, reader->nulls,
                         .integers = reader->entries.numbers};
    if (!rows.numbers)
        return true;

    /* A dictionary is handed on unless it has more entries than there are rows to use them. */
    if (reader->codes)
        vector->codes = gather_codes(group->results, reader->codes, rows);
    if (!reader->codes || reader->entries.count > rows.count) {
        const uint32_t *picks = reader->codes ? vector->codes : rows.numbers;
        *vector = gather_entries(group->results, reader, picks, rows.count);
    }
    return true;
}
