#include "gateway/grpc/framing.h"

#include <endian.h>

#include "common/cursor.h"

size_t grpc_declared_length(GbBytes start)
{
    GbCursor cursor = cursor_over(start);
    cursor_u8(&cursor);
    return be32toh(cursor_u32(&cursor));
}

bool grpc_unframe(GbBytes data, GbBytes *message, bool *is_compressed, GbError *error)
{
    GbCursor cursor = cursor_over(data);
    uint8_t flag = cursor_u8(&cursor);
    *message = cursor_take(&cursor, be32toh(cursor_u32(&cursor)));
    *is_compressed = flag == 1;

    if (cursor.failed)
        return error_set(error, GB_ERROR_INVALID, "the call's message is missing or cut short");
    if (cursor.left > 0)
        return error_set(error, GB_ERROR_INVALID, "the call has more than one message");
    return flag <= 1 || error_set(error, GB_ERROR_INVALID, "the message has unknown flags");
}

void grpc_append_frame(GbBuffer *out, GbBytes message)
{
    buffer_put_u8(out, 0);
    buffer_put_u32(out, htobe32((uint32_t)message.length));
    buffer_append_bytes(out, message);
}

const char *grpc_encode_message(GbArena *arena, const char *text)
{
    GbBuffer out = {.arena = arena};
    for (; *text; text++) {
        uint8_t byte = (uint8_t)*text;
        if (byte >= ' ' && byte <= '~' && byte != '%')
            buffer_put_u8(&out, byte);
        else
            buffer_printf(&out, "%%%02X", byte);
    }
    return buffer_string(&out);
}
