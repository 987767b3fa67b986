#include "segment/layout.h"

#include "event/path.h"

void layout_number_chunks(GbSegmentIndex *index)
{
    size_t next = GB_FIXED_CHUNK_COUNT;
    for (size_t i = 0; i < index->column_count; i++) {
        index->columns[i].chunk = next;
        next += index->columns[i].has_scales ? 2 : 1;
    }
    index->chunk_count = next + 2;
}

GbParquetType layout_column_type(GbColumnKind kind)
{
    static const GbParquetType types[GB_COLUMN_KIND_COUNT] = {
        [GB_COLUMN_INTEGER] = GB_PARQUET_INT64,   [GB_COLUMN_DOUBLE] = GB_PARQUET_DOUBLE,
        [GB_COLUMN_BOOLEAN] = GB_PARQUET_BOOLEAN, [GB_COLUMN_STRING] = GB_PARQUET_BYTE_ARRAY,
        [GB_COLUMN_JSON] = GB_PARQUET_BYTE_ARRAY, [GB_COLUMN_TIME_STYLE] = GB_PARQUET_INT64,
    };
    return types[kind];
}

GbChunkShape *layout_chunk_shapes(GbArena *arena, const GbSegmentIndex *index)
{
    GbChunkShape *shapes = ARENA_ARRAY(arena, GbChunkShape, index->chunk_count);
    for (size_t i = 0; i < layout_keys_chunk(index); i++) {
        shapes[i].type = GB_PARQUET_INT64;
        shapes[i].repetition = i < GB_FIXED_CHUNK_COUNT ? GB_PARQUET_REQUIRED : GB_PARQUET_OPTIONAL;
    }
    for (size_t i = 0; i < index->column_count; i++)
        shapes[index->columns[i].chunk].type = layout_column_type(index->columns[i].kind);

    GbChunkShape residual = {.type = GB_PARQUET_BYTE_ARRAY, .repetition = GB_PARQUET_REPEATED};
    shapes[layout_keys_chunk(index)] = residual;
    shapes[layout_values_chunk(index)] = residual;
    return shapes;
}

bool layout_find_fixed_chunk(GbBytes path, size_t *chunk)
{
    static const char *const paths[GB_FIXED_CHUNK_COUNT] = {
        [GB_CHUNK_EVENT_TIME] = GB_PATH_EVENT_TIME,
        [GB_CHUNK_EVENT_ID] = GB_PATH_EVENT_ID,
        [GB_CHUNK_INGEST_TIME] = GB_PATH_INGEST_TIME,
    };

    for (*chunk = 0; *chunk < GB_FIXED_CHUNK_COUNT; ++*chunk) {
        if (bytes_equal(path, bytes_of(paths[*chunk])))
            return true;
    }
    return false;
}
