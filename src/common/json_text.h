/* Writing text as JSON. */
#pragma once

#include "common/buffer.h"

/* Appends the text in quotes, escaped exactly as PostgreSQL's jsonb prints it. */
void json_append_string(GbBuffer *out, GbBytes text);
