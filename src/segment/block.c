#include "segment/block.h"

#include "segment/block_kind.h"
#include "segment/deep.h"
#include "segment/vector.h"

bool block_fetch(GbBlock *block, const GbField *fields, size_t count, GbError *error)
{
    return !block->fetch || block->fetch(block, fields, count, error);
}

static GbValueVector look_inside(GbArena *arena, const GbVector *leaves, GbBytes path)
{
    GbValue *entries = ARENA_UNSET_ARRAY(arena, GbValue, leaves->entry_count);
    for (size_t i = 0; i < leaves->entry_count; i++)
        entries[i] = deep_find(arena, leaves->texts[i], path);
    return (GbValueVector){leaves->entry_count, leaves->codes, entries};
}

bool block_read(GbArena *arena, GbBlock *block, GbField field, GbRows rows, GbVector *vector,
                GbError *error)
{
    if (rows.count == 0) {
        *vector = (GbVector){0};
        return true;
    }

    GbField stored = deep_stored_field(field);
    if (!block->read(arena, block, stored, rows, vector, error))
        return false;

    if (stored.path.length < field.path.length) {
        GbBytes rest = {field.path.data + stored.path.length,
                        field.path.length - stored.path.length};
        *vector = values_read(arena, look_inside(arena, vector, rest), field.reading);
    }
    return true;
}
