/* One S3 request: how an attempt at it is sent, and what the reply means. */
#pragma once

#include <curl/curl.h>

#include "store/credentials.h"
#include "store/s3_settings.h"

typedef struct {
    const char *method;
    const char *key;   /* NULL for a listing of the bucket */
    const char *query; /* escaped; may be NULL */
    GbBytes body;

    /* A range to read, if `into` is set. */
    char *into;
    uint64_t offset;
    size_t length;

    /* An element that the reply must hold. S3 may send 200 first and fail afterwards. */
    const char *expected_element;
    bool may_be_absent; /* a missing object or range is an answer, not an error */
    bool is_slow;       /* the server may work for minutes before it replies */
    bool is_hurried;    /* one short attempt is all that the caller can wait for */

    /* Filled from the reply. */
    bool absent;
    uint64_t object_size; /* after reading a range */
    const char *etag;     /* as sent, or NULL */
    GbBuffer reply;
} GbS3Request;

typedef struct {
    GbS3Request *request;
    const GbS3Settings *settings;
    CURL *handle; /* NULL once the attempt has ended */
    struct curl_slist *headers;
    size_t received; /* of the range */
    char cause[CURL_ERROR_SIZE];
} GbS3Attempt;

/* Makes a signed handle, for the caller to perform. The attempt must not move until it ends. */
void s3_attempt_begin(GbS3Attempt *attempt, GbArena *arena, const GbCredentials *credentials);

/* Judges a performed attempt. GB_ERROR_UNAVAILABLE means that another one may succeed. */
bool s3_attempt_judge(GbS3Attempt *attempt, CURLcode result, GbError *error);

void s3_attempt_end(GbS3Attempt *attempt);

/* The text of the reply's first such XML element; `data` is NULL if there is none. */
GbBytes s3_reply_element(const GbS3Request *request, const char *name);
