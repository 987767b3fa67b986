/* One request's way from its headers to its reply, as libmicrohttpd's two callbacks. */
#pragma once

#include <microhttpd.h>

#include "gateway/route.h"

/* Called with the headers, with each piece of the body, and at its end. `gateway` is a GbGateway.
 */
enum MHD_Result exchange_advance(void *gateway, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *piece,
                                 size_t *piece_size, void **state);

/* Called once the request has ended, in whatever way. */
void exchange_release(void *unused, struct MHD_Connection *connection, void **state,
                      enum MHD_RequestTerminationCode ending);
