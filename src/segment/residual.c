#include "segment/residual.h"

/* Asks for a chunk's dictionary alone. */
static const GbRows no_rows = {.count = 0, .numbers = (const uint32_t[]){0}};

static bool find_keys(GbRowGroup *group, GbField field, GbRows rows, GbFoundLeaves *found,
                      GbError *error)
{
    size_t chunk = layout_keys_chunk(group->index);
    const GbChunkReader *keys = row_group_load(group, chunk, no_rows, error);
    if (!keys)
        return false;
    if (!keys->codes)
        return row_group_damaged(group, chunk, error);

    const bool *wanted =
        leaves_want(group->results, field, keys->entries.texts, keys->entries.count);
    if (!wanted)
        return true;
    if (!row_group_load(group, chunk, rows, error))
        return false;

    *found = leaves_find(group->results, keys->row_starts, keys->codes, wanted, rows);
    return true;
}

/* The value of the key in `slot` of `row`. Absent if the two chunks disagree, or it is damaged. */
static GbValue value_beside(GbArena *arena, const GbChunkReader *keys, const GbChunkReader *values,
                            uint32_t row, uint32_t slot)
{
    if (slot < values->row_starts[row] || slot >= values->row_starts[row + 1] ||
        values->row_starts[row] != keys->row_starts[row])
        return (GbValue){0};
    return value_from_json(arena,
                           values->entries.texts[values->codes ? values->codes[slot] : slot]);
}

static bool fill_leaves(GbRowGroup *group, GbRows rows, GbFoundLeaves *found, GbError *error)
{
    uint32_t *owners = ARENA_UNSET_ARRAY(group->results, uint32_t, found->count);
    for (size_t i = 0; i < found->count; i++)
        owners[i] = rows_at(rows, found->positions[i]);

    size_t chunk = layout_values_chunk(group->index);
    const GbChunkReader *keys = group->readers[layout_keys_chunk(group->index)];
    const GbChunkReader *values =
        row_group_load(group, chunk, (GbRows){found->count, owners}, error);
    if (!values)
        return false;

    for (size_t i = 0; i < found->count; i++) {
        uint32_t slot = found->places[i];
        found->leaves[i] = (GbLeaf){
            .path = keys->entries.texts[keys->codes[slot]],
            .value = value_beside(group->results, keys, values, owners[i], slot),
        };
        if (found->leaves[i].value.type == GB_VALUE_ABSENT)
            return row_group_damaged(group, chunk, error);
    }
    return true;
}

bool residual_find(GbRowGroup *group, GbField field, GbRows rows, GbFoundLeaves *found,
                   GbError *error)
{
    *found = (GbFoundLeaves){0};
    return find_keys(group, field, rows, found, error) &&
           (found->count == 0 || fill_leaves(group, rows, found, error));
}
