/* A request's admission and its body, the same over HTTP and gRPC. Routes need only route.h. */
#pragma once

#include "gateway/route.h"

/* Takes over the arena. */
GbRequest request_create(GbGateway *gateway, GbArena *arena);

/* Frees the arena, and gives back the memory that was claimed. */
void request_destroy(GbRequest *request);

/* Sets the key and the identity from the Authorization header, and checks the key's scopes. */
bool request_authenticate(GbRequest *request, GbRouteNeed need, GbError *error);

bool request_check_size(const GbRequest *request, uint64_t size, GbError *error);

/* Memory is counted as it fills, so a client that declares much and sends little holds little. */
bool request_keep_piece(GbRequest *request, GbBytes piece, GbError *error);
