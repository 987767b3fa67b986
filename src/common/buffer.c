#include "common/buffer.h"

#include <stdarg.h>
#include <stdio.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored numbers are copied as they are");

void buffer_put_u32(GbBuffer *buffer, uint32_t value)
{
    buffer_append(buffer, &value, sizeof(value));
}

void buffer_put_u64(GbBuffer *buffer, uint64_t value)
{
    buffer_append(buffer, &value, sizeof(value));
}

void buffer_put_double(GbBuffer *buffer, double value)
{
    buffer_append(buffer, &value, sizeof(value));
}

void buffer_put_sized(GbBuffer *buffer, GbBytes bytes)
{
    buffer_put_varint(buffer, bytes.length);
    buffer_append_bytes(buffer, bytes);
}

void buffer_append_bytes(GbBuffer *buffer, GbBytes bytes)
{
    buffer_append(buffer, bytes.data, bytes.length);
}

void buffer_append_string(GbBuffer *buffer, const char *string)
{
    buffer_append(buffer, string, strlen(string));
}

void buffer_append_quoted(GbBuffer *buffer, const char *string)
{
    buffer_put_u8(buffer, '"');
    for (; *string; string++) {
        if (*string == '"')
            buffer_put_u8(buffer, '"');
        buffer_put_u8(buffer, (uint8_t)*string);
    }
    buffer_put_u8(buffer, '"');
}

void buffer_printf(GbBuffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    va_start(arguments, format);
    vsnprintf(buffer_reserve(buffer, length + 1), length + 1, format, arguments);
    va_end(arguments);
    buffer->length += length;
}

const char *buffer_string(GbBuffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}
