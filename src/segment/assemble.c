#include "segment/assemble.h"

/* The column's entries stay shared, and each row that lies elsewhere gets one more. */
typedef struct {
    GbField field;
    const GbPathParts *parts;
    GbValue *entries;
    size_t entry_count;
    uint32_t *codes;

    size_t next_loose;
    GB_ARRAY(GbLeaf) leaves; /* of the row under way */
    GbBuffer object;
} Assembly;

static void begin_from_column(GbArena *arena, Assembly *assembly, GbValueVector column,
                              size_t row_count, size_t more_entries)
{
    assembly->entry_count = column.entry_count;
    assembly->entries = ARENA_UNSET_ARRAY(arena, GbValue, column.entry_count + more_entries);
    memcpy(assembly->entries, column.entries, column.entry_count * sizeof(GbValue));

    assembly->codes = ARENA_UNSET_ARRAY(arena, uint32_t, row_count);
    if (column.codes)
        memcpy(assembly->codes, column.codes, row_count * sizeof(uint32_t));
    for (size_t i = 0; !column.codes && i < row_count; i++)
        assembly->codes[i] = (uint32_t)i;
}

static void gather_leaves(GbArena *arena, Assembly *assembly, size_t position)
{
    const GbPathParts *parts = assembly->parts;
    assembly->leaves.count = 0;

    for (size_t i = 0; i < parts->inner_count; i++) {
        GbLeaf leaf = {parts->inner[i].path, values_at(&parts->inner[i].values, position)};
        if (leaf.value.type != GB_VALUE_ABSENT)
            ARRAY_PUSH(arena, &assembly->leaves, leaf);
    }

    size_t *next = &assembly->next_loose;
    for (; *next < parts->loose.count && parts->loose.positions[*next] == position; ++*next)
        ARRAY_PUSH(arena, &assembly->leaves, parts->loose.leaves[*next]);
}

static GbValue join_leaves(GbArena *arena, Assembly *assembly)
{
    GbLeaf *leaves = assembly->leaves.items;
    if (leaves[0].path.length == assembly->field.path.length)
        return leaves[0].value;
    if (assembly->field.reading == GB_READ_EXISTS)
        return value_of_text(GB_VALUE_OBJECT, bytes_of("{}"));

    assembly->object.length = 0;
    render_object(&assembly->object, assembly->field.path, leaves, assembly->leaves.count);
    return value_of_text(GB_VALUE_OBJECT, arena_copy(arena, buffer_bytes(&assembly->object)));
}

static void assemble_row(GbArena *arena, Assembly *assembly, size_t position)
{
    gather_leaves(arena, assembly, position);
    if (assembly->leaves.count == 0)
        return;

    assembly->codes[position] = (uint32_t)assembly->entry_count;
    assembly->entries[assembly->entry_count++] = join_leaves(arena, assembly);
}

GbValueVector assemble_values(GbArena *arena, GbField field, const GbPathParts *parts,
                              size_t row_count)
{
    /* The event itself is an object even when it has no leaves. */
    GbValue nothing = {0};
    if (field.path.length == 0)
        nothing = value_of_text(GB_VALUE_OBJECT, bytes_of("{}"));

    GbValueVector column =
        parts->column.entries ? parts->column : values_constant(arena, nothing, row_count);
    size_t most_rows = parts->inner_count ? row_count : GB_MIN(parts->loose.count, row_count);
    if (most_rows == 0)
        return column;

    Assembly assembly = {.field = field, .parts = parts, .object.arena = arena};
    begin_from_column(arena, &assembly, column, row_count, most_rows);

    for (size_t position = 0; parts->inner_count && position < row_count; position++)
        assemble_row(arena, &assembly, position);
    while (assembly.next_loose < parts->loose.count)
        assemble_row(arena, &assembly, parts->loose.positions[assembly.next_loose]);

    /* If every row got an entry of its own, those alone are the answer. */
    if (assembly.entry_count == column.entry_count + row_count)
        return (GbValueVector){row_count, NULL, assembly.entries + column.entry_count};
    return (GbValueVector){assembly.entry_count, assembly.codes, assembly.entries};
}
