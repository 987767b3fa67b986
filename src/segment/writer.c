#include "segment/writer.h"

#include "common/parallel.h"
#include "event/path.h"
#include "segment/schema.h"
#include "segment/shred.h"

/* What one thread works with. */
typedef struct {
    GbArena *kept;        /* until the segment is written */
    GbArena *block_arena; /* reset for each block */
    GbArena *chunk_arena; /* reset for each column, so that its memory stays in the cache */
    GbBuffer out;         /* the row group under way */
    GbError error;        /* GB_OK until something fails */
} Lane;

typedef struct {
    GbSegmentPlan plan;
    Lane *lanes;
    GbWrittenChunk *chunks; /* of every block; offsets count from its start until it is placed */
    GbBytes *row_groups;
} Job;

typedef struct {
    const GbSegmentPlan *plan;
    Lane *lane;
    size_t number;
    GbWrittenChunk *chunks;
    GbPivotField *left_over; /* for the residual, of each of the pivot's fields */
} BlockJob;

static bool write_chunk(BlockJob *job, size_t number, const GbChunkContent *content)
{
    Lane *lane = job->lane;
    GbWrittenChunk *chunk = &job->chunks[number];
    if (!chunk_write(lane->chunk_arena, &lane->out, content, chunk, &lane->error))
        return false;

    job->plan->index->blocks[job->number].chunks[number] =
        (GbChunkEntry){extent_since(&lane->out, chunk->offset), chunk->shape};
    return true;
}

static GbArena *fresh_chunk_arena(BlockJob *job)
{
    arena_reset(job->lane->chunk_arena);
    return job->lane->chunk_arena;
}

static bool write_fixed_chunks(BlockJob *job)
{
    for (size_t i = 0; i < GB_FIXED_CHUNK_COUNT; i++) {
        GbChunkContent content = shred_fixed(fresh_chunk_arena(job), job->plan, job->number, i);
        if (!write_chunk(job, i, &content))
            return false;
    }
    return true;
}

static bool write_columns(BlockJob *job)
{
    const GbSegmentPlan *plan = job->plan;
    for (size_t i = 0; i < plan->index->column_count; i++) {
        const GbColumn *column = &plan->index->columns[i];
        GbShreddedColumn shredded =
            shred_column(fresh_chunk_arena(job), plan, job->number, i, job->lane->block_arena,
                         &job->left_over[plan->column_fields[i]]);

        if (!write_chunk(job, column->chunk, &shredded.values) ||
            (column->has_scales && !write_chunk(job, column->chunk + 1, &shredded.scales)))
            return false;
    }
    return true;
}

static bool write_residual(BlockJob *job)
{
    const GbSegmentPlan *plan = job->plan;
    for (size_t i = 0; i < plan->pivot->field_count; i++) {
        if (plan->field_columns[i] == GB_NO_COLUMN)
            job->left_over[i] =
                pivot_block_slice(plan->pivot, &plan->pivot->fields[i], job->number);
    }

    GbShreddedResidual residual =
        shred_residual(fresh_chunk_arena(job), plan, job->number, job->left_over);
    return write_chunk(job, layout_keys_chunk(plan->index), &residual.keys) &&
           write_chunk(job, layout_values_chunk(plan->index), &residual.values);
}

static uint8_t residual_flags(const BlockJob *job, size_t column)
{
    const GbPivotField *misfits = &job->left_over[job->plan->column_fields[column]];

    uint8_t flags = 0;
    for (size_t i = 0; i < misfits->count; i++) {
        bool is_null = misfits->values[i].type == GB_VALUE_NULL;
        flags |= is_null ? GB_RESIDUAL_HAS_NULL : GB_RESIDUAL_HAS_OTHER;
    }

    /* The paths inside one follow it directly. */
    const GbPivotField *end = job->left_over + job->plan->pivot->field_count;
    for (const GbPivotField *next = misfits + 1;
         next < end && path_is_inside(next->path, misfits->path); next++) {
        if (next->count > 0)
            flags |= GB_RESIDUAL_HAS_OTHER;
    }
    return flags;
}

static GbBlockInfo measure_block(const GbPivot *pivot, size_t block)
{
    GbBlockInfo info = {.min_time = INT64_MAX, .max_time = INT64_MIN};
    for (size_t row = pivot->block_starts[block]; row < pivot->block_starts[block + 1]; row++) {
        info.row_count++;
        info.min_time = GB_MIN(info.min_time, pivot->rows[row].time);
        info.max_time = GB_MAX(info.max_time, pivot->rows[row].time);
    }
    return info;
}

static void write_block(void *context, size_t number, size_t lane_number)
{
    Job *job = context;
    Lane *lane = &job->lanes[lane_number];
    const GbSegmentIndex *index = job->plan.index;
    if (lane->error.kind != GB_OK)
        return;

    arena_reset(lane->block_arena);
    lane->out.length = 0;
    BlockJob block = {
        .plan = &job->plan,
        .lane = lane,
        .number = number,
        .chunks = job->chunks + (number * index->chunk_count),
        .left_over = ARENA_ARRAY(lane->block_arena, GbPivotField, job->plan.pivot->field_count),
    };
    GbBlockEntry *entry = &index->blocks[number];
    *entry = (GbBlockEntry){
        .info = measure_block(job->plan.pivot, number),
        .chunks = ARENA_ARRAY(lane->kept, GbChunkEntry, index->chunk_count),
        .residual_flags = ARENA_ARRAY(lane->kept, uint8_t, index->column_count),
    };

    if (!write_fixed_chunks(&block) || !write_columns(&block) || !write_residual(&block))
        return;

    for (size_t i = 0; i < index->column_count; i++)
        entry->residual_flags[i] = residual_flags(&block, i);
    job->row_groups[number] = arena_copy(lane->kept, buffer_bytes(&lane->out));
}

/* Moves each block's chunks to where it will lie, and returns where the last ends. */
static size_t place_blocks(Job *job, size_t offset)
{
    const GbSegmentIndex *index = job->plan.index;
    for (size_t block = 0; block < index->block_count; block++) {
        for (size_t i = 0; i < index->chunk_count; i++) {
            index->blocks[block].chunks[i].extent.offset += offset;
            job->chunks[(block * index->chunk_count) + i].offset += offset;
        }
        offset += job->row_groups[block].length;
    }
    return offset;
}

static GbFieldPlacement *list_placements(GbArena *arena, const GbSegmentPlan *plan)
{
    const GbSegmentIndex *index = plan->index;
    GbFieldPlacement *placements = ARENA_ARRAY(arena, GbFieldPlacement, plan->pivot->field_count);

    for (size_t i = 0; i < index->column_count; i++) {
        GbFieldPlacement *placement = &placements[plan->column_fields[i]];
        placement->is_column = true;
        for (size_t block = 0; block < index->block_count; block++) {
            const GbChunkEntry *chunk = &index->blocks[block].chunks[index->columns[i].chunk];
            placement->bytes += chunk->extent.length;
            if (index->columns[i].has_scales)
                placement->bytes += chunk[1].extent.length;
        }
    }
    return placements;
}

static GbWrittenSegment join_file(GbArena *arena, GbArena *scratch, Job *job)
{
    GbBuffer head = {.arena = scratch};
    parquet_begin_file(&head);
    size_t index_offset = place_blocks(job, head.length);

    GbBuffer tail = {.arena = scratch};
    segment_index_encode(&tail, job->plan.index);
    GbExtent index = extent_since(&tail, 0);
    index.offset = index_offset;

    GbParquetFooter footer = schema_describe(scratch, &job->plan, index);
    footer.chunks = job->chunks;
    parquet_end_file(&tail, &footer);

    GbBuffer object = {.arena = arena};
    buffer_reserve(&object, index_offset + tail.length);
    buffer_append_bytes(&object, buffer_bytes(&head));
    for (size_t block = 0; block < job->plan.index->block_count; block++)
        buffer_append_bytes(&object, job->row_groups[block]);
    buffer_append_bytes(&object, buffer_bytes(&tail));

    return (GbWrittenSegment){buffer_bytes(&object), index, list_placements(arena, &job->plan)};
}

static bool check_blocks(const GbPivot *pivot, GbError *error)
{
    for (size_t block = 0; block < pivot->block_count; block++) {
        size_t rows = pivot->block_starts[block + 1] - pivot->block_starts[block];
        if (rows == 0 || rows > GB_MAX_BLOCK_ROWS) {
            return error_set(error, GB_ERROR_LIMIT, "a block must have from 1 to %d rows, not %zu",
                             GB_MAX_BLOCK_ROWS, rows);
        }
    }
    return true;
}

static Lane open_lane(void)
{
    GbArena *kept = arena_create();
    return (Lane){kept, arena_create(), arena_create(), {.arena = kept}, {.kind = GB_OK}};
}

static void close_lane(Lane *lane)
{
    arena_destroy(lane->kept);
    arena_destroy(lane->block_arena);
    arena_destroy(lane->chunk_arena);
}

bool segment_write(GbArena *arena, const GbPivot *pivot, const GbSegmentOptions *options,
                   GbWrittenSegment *segment, GbError *error)
{
    if (!check_blocks(pivot, error))
        return false;

    GbArena *scratch = arena_create();
    size_t lane_count = parallel_core_count();
    Job job = {
        .plan = plan_segment(scratch, pivot, options),
        .lanes = ARENA_ARRAY(scratch, Lane, lane_count),
        .row_groups = ARENA_ARRAY(scratch, GbBytes, pivot->block_count),
    };
    job.chunks =
        ARENA_ARRAY(scratch, GbWrittenChunk, pivot->block_count * job.plan.index->chunk_count);
    for (size_t i = 0; i < lane_count; i++)
        job.lanes[i] = open_lane();

    parallel_for(pivot->block_count, write_block, &job);

    bool written = true;
    for (size_t i = 0; i < lane_count && written; i++) {
        written = job.lanes[i].error.kind == GB_OK;
        if (!written)
            *error = job.lanes[i].error;
    }
    if (written)
        *segment = join_file(arena, scratch, &job);

    for (size_t i = 0; i < lane_count; i++)
        close_lane(&job.lanes[i]);
    arena_destroy(scratch);
    return written;
}
