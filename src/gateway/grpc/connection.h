/* One HTTP/2 connection that carries gRPC calls. */
#pragma once

#include "gateway/route.h"
#include "gateway/tls.h"

/* Serves the socket until it ends, times out or a shutdown is asked for, and closes it. */
void connection_serve(GbGateway *gateway, const GbTls *tls, int socket);
