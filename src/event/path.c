#include "event/path.h"

void path_append_key(GbBuffer *path, GbBytes key)
{
    char *start = buffer_reserve(path, 1 + (2 * key.length));
    char *out = start;

    *out++ = '/';
    for (size_t i = 0; i < key.length; i++) {
        if (key.data[i] == '~' || key.data[i] == '/') {
            *out++ = '~';
            *out++ = key.data[i] == '~' ? '0' : '1';
        } else {
            *out++ = key.data[i];
        }
    }
    path->length += (size_t)(out - start);
}

/* Takes one unescaped byte off the key that goes on at *position. */
static unsigned char take_key_byte(GbBytes path, size_t *position)
{
    char byte = path.data[(*position)++];
    if (byte == '~' && *position < path.length && path.data[*position] != '/')
        byte = path.data[(*position)++] == '0' ? '~' : '/';
    return (unsigned char)byte;
}

static bool key_goes_on(GbBytes path, size_t position)
{
    return position < path.length && path.data[position] != '/';
}

bool path_next_key(GbArena *arena, GbBytes *rest, GbBytes *key)
{
    if (rest->length == 0)
        return false;

    size_t end = 1;
    bool is_escaped = false;
    for (; key_goes_on(*rest, end); end++)
        is_escaped |= rest->data[end] == '~';

    *key = (GbBytes){rest->data + 1, end - 1};
    if (is_escaped) {
        char *plain = arena_alloc(arena, end, 1);
        *key = (GbBytes){plain, 0};
        for (size_t position = 1; position < end;)
            plain[key->length++] = (char)take_key_byte(*rest, &position);
    }

    *rest = (GbBytes){rest->data + end, rest->length - end};
    return true;
}

size_t path_depth(GbBytes path)
{
    size_t depth = 0;
    for (size_t i = 0; i < path.length; i++)
        depth += path.data[i] == '/';
    return depth;
}

bool path_is_inside(GbBytes path, GbBytes ancestor)
{
    return path.length > ancestor.length && path.data[ancestor.length] == '/' &&
           bytes_start_with(path, ancestor);
}

int path_compare(GbBytes a, GbBytes b)
{
    size_t shared = 0;
    size_t limit = GB_MIN(a.length, b.length);
    while (shared < limit && a.data[shared] == b.data[shared])
        shared++;
    if (shared > 0 && a.data[shared - 1] == '~')
        shared--;

    /* What is left of the first keys that differ decides: its length, then its first difference. */
    size_t in_a = shared;
    size_t in_b = shared;
    int order = 0;
    while (key_goes_on(a, in_a) && key_goes_on(b, in_b)) {
        int difference = take_key_byte(a, &in_a) - take_key_byte(b, &in_b);
        order = order ? order : difference;
    }

    if (key_goes_on(a, in_a) != key_goes_on(b, in_b))
        return key_goes_on(a, in_a) ? 1 : -1;
    return order ? GB_COMPARE(order, 0) : GB_COMPARE(a.length, b.length);
}

bool path_is_settable(GbBytes path)
{
    return bytes_start_with(path, bytes_of("/")) && path_depth(path) <= GB_MAX_PATH_DEPTH &&
           path.length <= GB_MAX_CATALOG_PATH_BYTES;
}
