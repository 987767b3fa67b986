/* A segment's row group as a block. */
#include "segment/assemble.h"
#include "segment/block_kind.h"
#include "segment/column.h"
#include "segment/residual.h"
#include "segment/sources.h"

typedef struct {
    GbBlock base;
    GbRowGroup group;
} SealedBlock;

static bool fetch_sealed(GbBlock *base, const GbField *fields, size_t count, GbError *error)
{
    return row_group_fetch(&((SealedBlock *)base)->group, fields, count, error);
}

static bool read_inner_columns(GbRowGroup *group, const GbSources *sources, GbRows rows,
                               GbPathParts *parts, GbError *error)
{
    parts->inner = ARENA_UNSET_ARRAY(group->results, GbInnerColumn, sources->inner_count);
    for (size_t i = 0; i < sources->inner_count; i++) {
        const GbColumn *column = &sources->inner[i];
        if (!chunk_has_values(group->entry, column->chunk))
            continue;

        GbInnerColumn *inner = &parts->inner[parts->inner_count++];
        inner->path = column->path;
        if (!column_read_values(group, column, rows, &inner->values, error))
            return false;
    }
    return true;
}

static bool read_pointer(GbRowGroup *group, GbField field, GbRows rows, GbVector *vector,
                         GbError *error)
{
    GbSources sources = sources_find(group->index, group->entry, field);
    GbPathParts parts = {0};
    if (!read_inner_columns(group, &sources, rows, &parts, error) ||
        (sources.in_residual && !residual_find(group, field, rows, &parts.loose, error)))
        return false;

    if (sources.column) {
        bool is_alone = parts.inner_count == 0 && parts.loose.count == 0;
        if (is_alone && column_suits(sources.column, field.reading))
            return row_group_select(group, sources.column->chunk, rows, vector, error);
        if (!column_read_values(group, sources.column, rows, &parts.column, error))
            return false;
    }

    GbValueVector values = assemble_values(group->results, field, &parts, rows.count);
    *vector = values_read(group->results, values, field.reading);
    return true;
}

static bool read_sealed(GbArena *arena, GbBlock *base, GbField field, GbRows rows, GbVector *vector,
                        GbError *error)
{
    GbRowGroup *group = &((SealedBlock *)base)->group;
    group->results = arena;
    if (!row_group_fetch(group, &field, 1, error))
        return false;

    size_t chunk = 0;
    if (!layout_find_fixed_chunk(field.path, &chunk))
        return read_pointer(group, field, rows, vector, error);

    if (!row_group_select(group, chunk, rows, vector, error))
        return false;
    *vector = integers_read(group->results, *vector, field.reading);
    return true;
}

GbBlock *block_open_sealed(GbArena *arena, const GbSegmentIndex *index, size_t number,
                           GbCache *cache, GbIo *io)
{
    SealedBlock *block = ARENA_NEW(arena, SealedBlock);
    block->base = (GbBlock){fetch_sealed, read_sealed};
    block->group = row_group_open(arena, index, number, cache, io);
    return &block->base;
}
