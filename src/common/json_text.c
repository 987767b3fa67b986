#include "common/json_text.h"

static void append_escape(GbBuffer *out, unsigned char byte)
{
    static const char short_forms[] = {
        ['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n',  ['\r'] = 'r',
        ['\t'] = 't', ['"'] = '"',  ['\\'] = '\\',
    };

    if (short_forms[byte])
        buffer_append(out, (char[]){'\\', short_forms[byte]}, 2);
    else
        buffer_printf(out, "\\u%04x", byte);
}

void json_append_string(GbBuffer *out, GbBytes text)
{
    buffer_put_u8(out, '"');

    size_t plain_start = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte >= ' ' && byte != '"' && byte != '\\')
            continue;

        buffer_append(out, text.data + plain_start, i - plain_start);
        append_escape(out, byte);
        plain_start = i + 1;
    }

    if (plain_start < text.length)
        buffer_append(out, text.data + plain_start, text.length - plain_start);
    buffer_put_u8(out, '"');
}
