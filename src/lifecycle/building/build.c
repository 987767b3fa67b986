#include "lifecycle/building/build.h"

#include "common/failpoint.h"
#include "common/limits.h"
#include "lifecycle/building/census.h"
#include "lifecycle/objects.h"
#include "segment/writer.h"
#include "synopsis/build.h"

/* Writing or reading a block takes several times its decoded size, on each core. */
#define MAX_BLOCK_BYTES (16 * GB_MIB)

enum {
    /* Each block costs memory for each column, however few its rows. */
    MAX_BLOCKS_BY_ROWS = 4096,
};

static size_t decoded_bytes(const GbEventRef *row)
{
    const uint32_t *leaves = &row->events->leaf_starts.items[row->index];
    size_t bytes = 0;
    for (uint32_t leaf = leaves[0]; leaf < leaves[1]; leaf++) {
        GbValue value = row->events->leaf_values.items[leaf];
        bytes += sizeof(value) + (value_has_text(value) ? value.length : 0);
    }
    return bytes;
}

static void cut_blocks(const GbLayout *layout, GbArena *arena, GbPart rows,
                       GbSegmentRecord *segment)
{
    size_t fewest_rows = (rows.count + MAX_BLOCKS_BY_ROWS - 1) / MAX_BLOCKS_BY_ROWS;
    size_t block_rows = GB_MAX(layout->block_rows, fewest_rows);

    GB_ARRAY(uint32_t) starts = {0};
    for (size_t row = 0; row < rows.count;) {
        ARRAY_PUSH(arena, &starts, (uint32_t)row);
        size_t end = GB_MIN(row + block_rows, rows.count);
        for (size_t bytes = 0; row < end && bytes < MAX_BLOCK_BYTES; row++)
            bytes += decoded_bytes(&rows.rows[row]);
    }

    segment->block_count = starts.count;
    ARRAY_PUSH(arena, &starts, (uint32_t)rows.count);
    segment->block_starts = starts.items;
}

GbSegmentRecord build_outline(const GbBuildSetting *setting, GbArena *arena, GbPart rows)
{
    GbSegmentRecord segment = {
        .row_count = rows.count,
        .min_time = INT64_MAX,
        .max_time = INT64_MIN,
        .partition = rows.partition,
    };
    cut_blocks(setting->layout, arena, rows, &segment);

    /* Under cluster keys the rows are not in order of time. */
    for (size_t row = 0; row < rows.count; row++) {
        segment.min_time = GB_MIN(segment.min_time, rows.rows[row].time);
        segment.max_time = GB_MAX(segment.max_time, rows.rows[row].time);
    }
    return segment;
}

static bool store_object(const GbBuildSetting *setting, GbBytes content, GbObjectRecord *object,
                         GbError *error)
{
    object->bytes = content.length;
    object->sha256 = hash_sha256(content);
    return store_put(setting->store, object->key, content, setting->io, error) &&
           failpoint("build-stored", error) &&
           object_verify(setting->store, object, setting->io, error);
}

static bool build_parquet(const GbBuildSetting *setting, GbArena *arena, GbArena *scratch,
                          const GbPivot *pivot, GbSegmentRecord *segment, GbError *error)
{
    int32_t *field_ids = ARENA_ARRAY(scratch, int32_t, pivot->field_count);
    for (size_t i = 0; i < pivot->field_count; i++) {
        const GbSchemaField *field = schema_find(setting->schema, pivot->fields[i].path);
        field_ids[i] = field ? field->entry.id : 0;
    }

    GbSegmentOptions options = {
        .identity = {setting->tenant, setting->dataset, segment->id, setting->layout->version},
        .partition = partition_json(scratch, segment->partition),
        .field_ids = field_ids,
        .columns = setting->layout->columns,
        .compression_level = setting->layout->compression_level,
    };
    GbWrittenSegment written;
    if (!segment_write(scratch, pivot, &options, &written, error))
        return false;

    segment->index = written.index;
    for (size_t i = 0; i < pivot->field_count; i++) {
        GbFieldStatistics field = {field_ids[i], pivot->fields[i].count, written.fields[i].bytes};
        if (field.field_id != 0)
            ARRAY_PUSH(arena, &segment->statistics, field);
    }
    return store_object(setting, written.object, &segment->parquet, error);
}

static bool build_synopses(const GbBuildSetting *setting, GbArena *arena, GbArena *scratch,
                           const GbPivot *pivot, GbSegmentRecord *segment, GbError *error)
{
    GbBuffer object = {.arena = scratch};
    segment->synopses = synopses_build(arena, pivot, &setting->layout->synopses, &object);
    return store_object(setting, buffer_bytes(&object), &segment->synopsis, error);
}

bool build_segment(const GbBuildSetting *setting, GbArena *arena, GbPart rows,
                   GbSegmentRecord *segment, GbError *error)
{
    GbArena *pivot_arena = arena_create();
    GbArena *scratch = arena_create();
    const GbPivot *pivot =
        pivot_build(pivot_arena, rows.rows, segment->block_starts, segment->block_count);

    GbKindTally tally = census_kinds(scratch, pivot);
    segment->kind_counts = schema_counts(setting->schema, arena, &tally);
    segment->memory_bytes = census_memory(pivot);
    arena_reset(scratch);

    bool built = build_parquet(setting, arena, scratch, pivot, segment, error);
    arena_reset(scratch);
    built = built && build_synopses(setting, arena, scratch, pivot, segment, error);

    arena_destroy(scratch);
    arena_destroy(pivot_arena);
    return built;
}
