/* For the routes that pass a request's body on to PostgreSQL, in the login of the request's key. */
#pragma once

#include "catalog/session.h"
#include "gateway/route.h"

/* Claims what that takes. The session's work is canceled if the client leaves. */
GbSession *key_session_open(GbRequest *request, GbError *error);

/* The body without a byte order mark. */
GbBytes key_session_body(const GbRequest *request);
