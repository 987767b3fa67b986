/* Sending a reply. The request and the reply must last until the exchange has finished. */
#pragma once

#include "gateway/route.h"

/* Appends {"error": ..., "hint": ..., "sqlstate": ...} and a newline. `sqlstate` may be NULL. */
void reply_append_error(GbBuffer *out, const GbError *error, const char *sqlstate);

/* Makes the reply say the error, in place of what it held. */
void reply_set_error(GbReply *reply, const GbError *error);

/* `allowed_method` is for a 405, and otherwise NULL. Fails if the connection must be closed. */
bool reply_send(GbRequest *request, GbReply *reply, const char *allowed_method);

/* For a request whose body is still arriving. The connection must be closed afterwards. */
void reply_send_early(const GbRequest *request, const GbReply *reply);

/* Stops or restarts the idle timeout, which must not count time that the gateway itself takes. */
void reply_set_working(const GbRequest *request, bool working);
