#include "lifecycle/verify_rows.h"

#include <inttypes.h>

static GbRun time_span(const GbEventRef *rows, size_t count)
{
    GbRun span = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < count; i++)
        span = (GbRun){GB_MIN(span.first, rows[i].time), GB_MAX(span.last, rows[i].time)};
    return span;
}

static const char *check_counts(GbArena *arena, const GbSealedRows *sealed,
                                const GbSegmentRef *said)
{
    if (sealed->loaded.rows.count == said->row_count && sealed->blocks.count == said->block_count)
        return NULL;
    return arena_printf(
        arena, "it has %zu rows in %zu blocks, but the catalog says %" PRIu64 " in %" PRIu64,
        sealed->loaded.rows.count, sealed->blocks.count, said->row_count, said->block_count);
}

static const char *check_times(const GbSealedRows *sealed, const GbSegmentClaims *claims)
{
    const GbEventRef *rows = sealed->loaded.rows.items;
    GbRun span = time_span(rows, sealed->loaded.rows.count);
    if (span.first != claims->segment.min_time || span.last != claims->segment.max_time)
        return "its first and last times are not the catalog's";

    for (size_t i = 1; claims->is_in_time_order && i < sealed->loaded.rows.count; i++) {
        if (rows[i].time < rows[i - 1].time)
            return "its rows are not in order of time";
    }

    for (size_t i = 0; i < sealed->blocks.count; i++) {
        GbBlockInfo block = sealed->blocks.items[i];
        span = time_span(rows, block.row_count);
        if (span.first != block.min_time || span.last != block.max_time)
            return "the times of a block are not those in its index";
        rows += block.row_count;
    }
    return NULL;
}

static const char *check_ids(GbArena *arena, const GbSealedRows *sealed,
                             const GbSegmentClaims *claims, GbRuns *ids)
{
    const GbEventRef *rows = sealed->loaded.rows.items;
    for (size_t i = 0; i < sealed->loaded.rows.count; i++)
        ARRAY_PUSH(arena, ids, (GbRun){rows[i].id, rows[i].id});
    runs_settle(ids);

    uint64_t distinct = 0;
    for (size_t i = 0; i < ids->count; i++) {
        if (!runs_cover(&claims->stamped_ids, ids->items[i]))
            return "it has events that the catalog has no commit stamp for";
        distinct += (uint64_t)(ids->items[i].last - ids->items[i].first) + 1;
    }
    return distinct == sealed->loaded.rows.count ? NULL : "an event id occurs twice in it";
}

static const char *check_statistics(GbArena *arena, const GbSealedRows *sealed,
                                    const GbSegmentClaims *claims)
{
    const GbPivot *pivot = sealed_rows_pivot(arena, sealed);
    GbInternTable paths = {.arena = arena, .borrows = true};
    for (size_t i = 0; i < pivot->field_count; i++)
        intern_add(&paths, pivot->fields[i].path);

    for (size_t i = 0; i < claims->values.count; i++) {
        GbCountedValues said = claims->values.items[i];
        uint32_t field = intern_find(&paths, said.path);
        size_t count = field == GB_NOT_INTERNED ? 0 : pivot->fields[field].count;
        if (count != said.count)
            return arena_printf(arena, "it has %zu values at %.*s, but the catalog says %" PRIu64,
                                count, BYTES_ARGS(said.path), said.count);
    }
    return NULL;
}

const char *verify_rows(GbArena *arena, const GbSealedRows *sealed, const GbSegmentClaims *claims,
                        GbRuns *ids)
{
    const char *fault = check_counts(arena, sealed, &claims->segment);
    fault = fault ? fault : check_times(sealed, claims);
    fault = fault ? fault : check_ids(arena, sealed, claims, ids);
    return fault ? fault : check_statistics(arena, sealed, claims);
}
