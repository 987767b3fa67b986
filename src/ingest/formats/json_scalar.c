#include "ingest/formats/json_scalar.h"

#include <math.h>

#include "common/hash.h"
#include "common/json_text.h"
#include "event/scan.h"

void json_append_real(GbBuffer *out, double real)
{
    if (isnan(real) || isinf(real)) {
        const char *infinity = real < 0 ? "-Infinity" : "Infinity";
        json_append_string(out, bytes_of(isnan(real) ? "NaN" : infinity));
        return;
    }

    char room[GB_DOUBLE_TEXT_SIZE];
    GbBytes text = double_format(room, real);
    buffer_append_bytes(out, text);

    /* A whole double keeps a point, so that its column is not taken for one of integers. */
    if (!memchr(text.data, '.', text.length) && !memchr(text.data, 'e', text.length))
        buffer_append(out, ".0", 2);
}

void json_append_hex(GbBuffer *out, GbBytes bytes)
{
    buffer_put_u8(out, '"');
    hash_write_hex(buffer_reserve(out, 2 * bytes.length), bytes.data, bytes.length);
    out->length += 2 * bytes.length;
    buffer_put_u8(out, '"');
}
