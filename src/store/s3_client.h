/*
 * Runs S3 requests many at a time, over connections that are kept alive, and retries passing
 * faults with back-off. Threads may share a client.
 */
#pragma once

#include "store/s3_request.h"
#include "store/store.h"

typedef struct GbS3Client GbS3Client;

/* The client lives in the arena, and must be closed before it. */
GbS3Client *s3_client_open(GbArena *arena, const char *location, GbError *error);
void s3_client_close(GbS3Client *client);

const GbS3Settings *s3_client_settings(const GbS3Client *client);

/* Completes every request, with replies in the arena, or stops at the first that fails for good. */
bool s3_client_run(GbS3Client *client, GbArena *arena, GbS3Request *requests, size_t count,
                   GbIo *io, GbError *error);
