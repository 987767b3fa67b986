/* Scalars of binary formats, written as JSON. */
#pragma once

#include "common/buffer.h"

/* NaN and the infinities become strings. */
void json_append_real(GbBuffer *out, double real);

/* As a string. */
void json_append_hex(GbBuffer *out, GbBytes bytes);
