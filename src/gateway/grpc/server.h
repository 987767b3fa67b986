/* The gRPC port, with a thread for each connection. It stops by itself at shutdown_requested(). */
#pragma once

#include "gateway/route.h"
#include "gateway/tls.h"

typedef struct GbGrpcServer GbGrpcServer;

/* Leaves the listener open. `tls` may be NULL. */
GbGrpcServer *grpc_server_start(GbArena *arena, GbGateway *gateway, const GbTls *tls, int listener,
                                GbError *error);

/* Returns once it has stopped, and the calls under way have finished. */
void grpc_server_await(GbGrpcServer *server);
