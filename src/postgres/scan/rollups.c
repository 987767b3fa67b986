#include "postgres/scan/rollups.h"

#include <nodes/value.h>

#include "synopsis/kinds/rollup/rollup.h"

enum {
    NEWEST_SEGMENTS = 32,
};

List *rollups_of_segments(List *names, const GbSegmentRef *segments, size_t count,
                          const GbQuery *query)
{
    GbArena *scratch = arena_in_current_context();
    for (size_t i = 0; i < count; i++) {
        GbStoredRollup stored;
        arena_reset(scratch);
        if (rollup_choose(scratch, &segments[i], query, &stored)) {
            GbBytes name = stored.rollup.name;
            names = list_append_unique(names, makeString(pnstrdup(name.data, name.length)));
        }
    }
    return names;
}

List *rollups_expected(const GbDataset *dataset, const GbQuery *query)
{
    GbArena *arena = arena_in_current_context();
    GbSegmentRefs segments = dataset_segments(arena, dataset, GB_ALL_TIME, NEWEST_SEGMENTS);
    GbBytes path = bytes_of(GB_PATH_ROLLUPS);
    dataset_read_summaries(arena, dataset, segments.items, segments.count,
                           (GbPathList){&path, 1, 1});
    return rollups_of_segments(NIL, segments.items, segments.count, query);
}
