/* libpq's failures as our errors. Private to src/catalog. */
#pragma once

#include <libpq-fe.h>

#include "common/error.h"

/* Fills the error from a failed result or, given NULL, from the connection. Returns false. */
bool catalog_failure(const PGconn *connection, const PGresult *result, GbError *error);
