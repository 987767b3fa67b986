/* A request's admission and its body, the same over HTTP and gRPC. Routes need only route.h. */
#pragma once

#include "gateway/route.h"

/* Takes over the arena. */
GbRequest request_create(GbGateway *gateway, GbArena *arena);

/* Frees the arena, and gives back the memory that was claimed. */
void request_destroy(GbRequest *request);

/* Sets the key and the caller from the Authorization header. */
bool request_authenticate(GbRequest *request, GbError *error);

bool request_check_size(const GbRequest *request, uint64_t size, GbError *error);

/* Memory is counted as it fills, so a client that declares much and sends little holds little. */
bool request_keep_piece(GbRequest *request, GbBytes piece, GbError *error);
