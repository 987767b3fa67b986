/* Where an S3 store is and how to reach it, from its URL and the environment. */
#pragma once

#include "common/buffer.h"
#include "common/error.h"

typedef struct {
    const char *name;       /* s3://BUCKET/PREFIX/, for messages */
    const char *bucket_url; /* ends in a slash */
    const char *prefix;     /* empty, or ends in a slash */
    const char *region;
    const char *ca_bundle; /* NULL for libcurl's own */
    long max_attempts;     /* of each request */
    long stall_seconds;    /* without a byte, after which an attempt is given up */
} GbS3Settings;

/* `location` is BUCKET or BUCKET/PREFIX. */
bool s3_settings_load(GbArena *arena, const char *location, GbS3Settings *settings, GbError *error);

/* Appends a key to a URL, escaping each name between its slashes. */
void s3_append_key(GbBuffer *url, const char *key);

/* Appends one name, or one value of a query, to a URL. */
void s3_append_escaped(GbBuffer *url, GbBytes text);
