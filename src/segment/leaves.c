#include "segment/leaves.h"

#include "event/path.h"

bool *leaves_want(GbArena *arena, GbField field, const GbBytes *paths, size_t path_count)
{
    bool wants_inside = reading_sees_objects(field.reading);
    bool *wanted = ARENA_UNSET_ARRAY(arena, bool, path_count);
    bool wants_any = false;

    for (size_t i = 0; i < path_count; i++) {
        if (paths[i].length > field.path.length)
            wanted[i] = wants_inside && path_is_inside(paths[i], field.path);
        else
            wanted[i] = paths[i].length > 0 && bytes_equal(paths[i], field.path);
        wants_any |= wanted[i];
    }
    return wants_any ? wanted : NULL;
}

typedef struct {
    GbArena *arena;
    const uint32_t *row_starts;
    const uint32_t *codes;
    const bool *wanted;
    GB_ARRAY(uint32_t) positions;
    GB_ARRAY(uint32_t) places;
} Search;

/* One pass over the leaves of neighbouring rows, which looks for the row only of those it keeps. */
static void search_run(Search *search, size_t first_row, size_t row_count, uint32_t position)
{
    const uint32_t *start = search->row_starts + first_row;
    const uint32_t *codes = search->codes;
    const bool *wanted = search->wanted;

    for (uint32_t place = start[0], end = start[row_count]; place < end; place++) {
        if (!wanted[codes[place]])
            continue;

        for (; start[1] <= place; start++)
            position++;
        ARRAY_PUSH(search->arena, &search->positions, position);
        ARRAY_PUSH(search->arena, &search->places, place);
    }
}

GbFoundLeaves leaves_find(GbArena *arena, const uint32_t *row_starts, const uint32_t *codes,
                          const bool *wanted, GbRows rows)
{
    Search search = {.arena = arena, .row_starts = row_starts, .codes = codes, .wanted = wanted};
    if (!rows.numbers)
        search_run(&search, 0, rows.count, 0);
    for (uint32_t i = 0; rows.numbers && i < rows.count; i++)
        search_run(&search, rows.numbers[i], 1, i);

    return (GbFoundLeaves){
        .count = search.places.count,
        .positions = search.positions.items,
        .places = search.places.items,
        .leaves = ARENA_UNSET_ARRAY(arena, GbLeaf, search.places.count),
    };
}
