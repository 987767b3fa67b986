#include "event/render.h"

#include <stdlib.h>

#include "common/json_text.h"
#include "event/path.h"

enum {
    /* How far insertion may move a leaf, on average, before a general sort takes over. */
    MOVES_PER_LEAF = 8,
};

static int compare_leaves(const void *a, const void *b)
{
    return path_compare(((const GbLeaf *)a)->path, ((const GbLeaf *)b)->path);
}

static void sort_leaves(GbLeaf *leaves, size_t count)
{
    size_t moves = 0;
    for (size_t i = 1; i < count; i++) {
        GbLeaf leaf = leaves[i];
        size_t place = i;
        for (; place > 0 && path_compare(leaves[place - 1].path, leaf.path) > 0; place--)
            leaves[place] = leaves[place - 1];
        leaves[place] = leaf;

        moves += i - place;
        if (moves > count * MOVES_PER_LEAF) {
            qsort(leaves, count, sizeof(GbLeaf), compare_leaves);
            return;
        }
    }
}

/* Writes sorted leaves whose paths agree in their first `shared` bytes. */
static void append_members(GbBuffer *out, size_t shared, const GbLeaf *leaves, size_t count)
{
    buffer_put_u8(out, '{');

    for (size_t i = 0; i < count;) {
        GbBytes path = leaves[i].path;
        GbBytes rest = {path.data + shared, path.length - shared};
        GbBytes key = {0};
        path_next_key(out->arena, &rest, &key);

        if (i > 0)
            buffer_append(out, ", ", 2);
        json_append_string(out, key);
        buffer_append(out, ": ", 2);

        size_t end = i + 1;
        if (rest.length == 0) {
            value_append_json(out, leaves[i].value);
        } else {
            GbBytes member = {path.data, path.length - rest.length};
            while (end < count && path_is_inside(leaves[end].path, member))
                end++;
            append_members(out, member.length, leaves + i, end - i);
        }
        i = end;
    }

    buffer_put_u8(out, '}');
}

void render_object(GbBuffer *out, GbBytes path, GbLeaf *leaves, size_t count)
{
    sort_leaves(leaves, count);
    append_members(out, path.length, leaves, count);
}

void render_event(GbBuffer *out, const GbEvents *events, size_t index)
{
    size_t first = events->leaf_starts.items[index];
    size_t count = events->leaf_starts.items[index + 1] - first;

    GbLeaf *leaves = ARENA_UNSET_ARRAY(out->arena, GbLeaf, count);
    for (size_t i = 0; i < count; i++) {
        leaves[i].path = events->paths.strings.items[events->leaf_paths.items[first + i]];
        leaves[i].value = events->leaf_values.items[first + i];
    }
    render_object(out, bytes_of(""), leaves, count);
}
