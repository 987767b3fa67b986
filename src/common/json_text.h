/* Writing text as JSON. */
#pragma once

#include "common/buffer.h"

/* Appends the text in quotes, escaped exactly as PostgreSQL's jsonb prints it. */
void json_append_string(GbBuffer *out, GbBytes text);

/* Before each item of an array that is being written: a comma, unless it is the first. */
static inline void json_begin_item(GbBuffer *out)
{
    if (out->data[out->length - 1] != '[')
        buffer_put_u8(out, ',');
}

static inline const char *json_boolean(bool value)
{
    return value ? "true" : "false";
}
