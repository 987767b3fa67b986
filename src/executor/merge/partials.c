#include "executor/merge/partials.h"

bool partials_request(GbPartials *partials, GbArena *arena, GbError *error)
{
    GbBuffer need = {.arena = arena};
    message_finish(&need, message_start(&need, GB_MESSAGE_NEED));
    return channel_send(partials->channel, buffer_bytes(&need), error);
}

static bool receive(GbPartials *partials, GbArena *arena, GbBytes *body, GbError *error)
{
    bool received = channel_receive(partials->channel, arena, GB_MESSAGE_PARTIAL, body, error);
    partials->have_ended = !received || body->length == 0;
    return received;
}

static GbChunk decode_rows(GbArena *arena, const GbExprList *outputs, GbCursor *cursor)
{
    size_t row_count = cursor_count(cursor);
    GbVectorBuilder *builders = ARENA_ARRAY(arena, GbVectorBuilder, outputs->count);
    for (size_t i = 0; i < outputs->count; i++)
        builders[i] = vector_start(arena, outputs->items[i]->type, row_count);

    for (size_t row = 0; row < row_count; row++) {
        for (size_t i = 0; i < outputs->count; i++)
            vector_set(&builders[i], row, datum_decode(cursor, builders[i].type));
    }

    GbVector *columns = ARENA_ARRAY(arena, GbVector, outputs->count);
    for (size_t i = 0; i < outputs->count; i++)
        columns[i] = builders[i].vector;
    return (GbChunk){row_count, columns};
}

bool partials_read(GbPartials *partials, GbArena *arena, GbChunk *chunk, GbError *error)
{
    GbBytes body;
    *chunk = (GbChunk){0};
    if (!partials->have_ended && !receive(partials, arena, &body, error))
        return false;
    if (partials->have_ended)
        return true;

    GbCursor cursor = cursor_over(body);
    *chunk = decode_rows(arena, &partials->split.partial.outputs, &cursor);
    return (cursor_finished(&cursor) && chunk->row_count > 0) ||
           error_set(error, GB_ERROR_INTERNAL, "a worker's partial result is damaged");
}

void partials_skip_rest(GbPartials *partials)
{
    GbArena *arena = arena_create();
    while (!partials->have_ended) {
        GbBytes body;
        GbError ignored;
        arena_reset(arena);
        receive(partials, arena, &body, &ignored);
    }
    arena_destroy(arena);
}
