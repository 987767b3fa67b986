/* The S3 driver's `presign`. libcurl signs only headers, so this signs a query string (SigV4). */
#pragma once

#include "store/store.h"

const char *s3_presign(void *client, GbArena *arena, const char *key, int64_t seconds,
                       GbError *error);
