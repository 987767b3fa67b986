#include "segment/parquet/levels.h"

#include "segment/parquet/rle.h"

GbLevels levels_from_rows(GbArena *arena, const uint32_t *starts, size_t row_count)
{
    size_t most = row_count + (starts ? starts[row_count] - starts[0] : 0);
    uint32_t *continues = ARENA_UNSET_ARRAY(arena, uint32_t, most);
    uint32_t *defined = ARENA_UNSET_ARRAY(arena, uint32_t, most);
    for (size_t slot = 0; slot < most; slot++) {
        continues[slot] = 1;
        defined[slot] = 1;
    }

    size_t slot = 0;
    for (size_t row = 0; row < row_count; row++) {
        size_t count = starts ? starts[row + 1] - starts[row] : 1;
        continues[slot] = 0;
        defined[slot] = count > 0;
        slot += count + (count == 0);
    }
    return (GbLevels){slot, continues, defined};
}

void levels_encode(GbBuffer *out, const uint32_t *levels, size_t count)
{
    size_t start = out->length;
    buffer_put_u32(out, 0);
    rle_encode(out, levels, count, 1);

    uint32_t length = (uint32_t)(out->length - start - sizeof(length));
    memcpy(out->data + start, &length, sizeof(length));
}

static GbBytes take_levels(GbCursor *cursor)
{
    return cursor_take(cursor, cursor_u32(cursor));
}

void levels_decode(GbCursor *cursor, uint32_t *levels, size_t count)
{
    GbCursor runs = cursor_over(take_levels(cursor));
    rle_decode(&runs, levels, count, 1);
    if (!cursor_finished(&runs))
        cursor_fail(cursor);
}

void levels_skip(GbCursor *cursor)
{
    take_levels(cursor);
}

size_t levels_to_places(uint32_t *levels, size_t count, uint32_t level)
{
    /* Every place is written, and kept only if it matches: there is no branch to mispredict. */
    size_t found = 0;
    for (uint32_t place = 0; place < count; place++) {
        bool matches = levels[place] == level;
        levels[found] = place;
        found += matches;
    }
    return found;
}
