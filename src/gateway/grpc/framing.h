/* How gRPC wraps a message: a byte that says whether it is compressed, then its length. */
#pragma once

#include "common/buffer.h"
#include "common/error.h"

enum {
    GB_GRPC_PREFIX_BYTES = 5,
};

/* The length that a call's first bytes declare; 0 until there are enough of them. */
size_t grpc_declared_length(GbBytes start);

/* Finds the one message that a call's data must be. */
bool grpc_unframe(GbBytes data, GbBytes *message, bool *is_compressed, GbError *error);

void grpc_append_frame(GbBuffer *out, GbBytes message);

/* Text as the trailer grpc-message holds it: percent-encoded. */
const char *grpc_encode_message(GbArena *arena, const char *text);
