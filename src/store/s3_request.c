#include "store/s3_request.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/hash.h"
#include "common/limits.h"
#include "store/xml.h"

/* Replies other than ranges are XML, of which a listing is the longest. The rest is dropped. */
#define REPLY_LIMIT (16 * GB_MIB)
#define TRANSFER_BUFFER (256L * 1024)

enum {
    SLOW_REQUEST_FACTOR = 12,
    HURRIED_MILLISECONDS = 1000,
};

typedef struct {
    const char *code;
    GbErrorKind kind;
    const char *meaning;
    const char *hint;
} Refusal;

#define CHECK_KEYS "Check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN."
#define CHECK_REGION "Set AWS_REGION to the bucket's region."

/* The server's own message is never passed on, as it may quote keys and tokens. */
static const Refusal refusals[] = {
    {"NoSuchKey", GB_ERROR_NOT_FOUND, "it is not in the store", ""},
    {"InvalidRange", GB_ERROR_CORRUPT, "it is shorter than it should be", ""},
    {"NoSuchUpload", GB_ERROR_CONFLICT, "the upload is no longer open", ""},
    {"NoSuchBucket", GB_ERROR_IO, "no such bucket",
     "Create the bucket, or correct the store's URL."},
    {"AccessDenied", GB_ERROR_IO, "access denied",
     "Allow s3:GetObject, s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload, "
     "s3:ListBucket and s3:ListBucketMultipartUploads."},
    {"InvalidAccessKeyId", GB_ERROR_IO, "access denied: unknown access key", CHECK_KEYS},
    {"SignatureDoesNotMatch", GB_ERROR_IO, "access denied: wrong secret key", CHECK_KEYS},
    {"InvalidToken", GB_ERROR_IO, "access denied: wrong session token", CHECK_KEYS},
    {"InvalidTokenId", GB_ERROR_IO, "access denied: wrong session token", CHECK_KEYS},
    {"ExpiredToken", GB_ERROR_IO, "access denied: the session token has expired", CHECK_KEYS},
    {"RequestTimeTooSkewed", GB_ERROR_IO, "this machine's clock is off", "Set the clock."},
    {"AuthorizationHeaderMalformed", GB_ERROR_IO, "wrong region", CHECK_REGION},
    {"PermanentRedirect", GB_ERROR_IO, "wrong region", CHECK_REGION},
    {"InvalidRegion", GB_ERROR_IO, "wrong region", CHECK_REGION},
    {"SlowDown", GB_ERROR_UNAVAILABLE, "the store is overloaded", ""},
    {"RequestTimeout", GB_ERROR_UNAVAILABLE, "the store gave up waiting", ""},
    {"IncompleteBody", GB_ERROR_UNAVAILABLE, "the upload was cut short", ""},
    {"XAmzContentSHA256Mismatch", GB_ERROR_UNAVAILABLE, "the upload was damaged on its way", ""},
};

static long status_of(const GbS3Attempt *attempt)
{
    long status = 0;
    curl_easy_getinfo(attempt->handle, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static bool is_success(long status)
{
    return status / 100 == 2;
}

static size_t receive(const char *data, size_t size, size_t count, void *context)
{
    GbS3Attempt *attempt = context;
    GbS3Request *request = attempt->request;
    size_t length = size * count;

    if (!request->into || !is_success(status_of(attempt))) {
        buffer_append(&request->reply, data, GB_MIN(length, REPLY_LIMIT - request->reply.length));
        return length;
    }

    if (length > request->length - attempt->received)
        return CURL_WRITEFUNC_ERROR;
    memcpy(request->into + attempt->received, data, length);
    attempt->received += length;
    return length;
}

static void add_header(GbS3Attempt *attempt, const char *header)
{
    attempt->headers = curl_slist_append(attempt->headers, header);
}

static void describe(GbS3Attempt *attempt, GbArena *arena)
{
    const GbS3Request *request = attempt->request;
    GbBuffer url = {.arena = arena};
    buffer_append_string(&url, attempt->settings->bucket_url);
    if (request->key) {
        s3_append_key(&url, attempt->settings->prefix);
        s3_append_key(&url, request->key);
    }
    if (request->query)
        buffer_printf(&url, "?%s", request->query);
    curl_easy_setopt(attempt->handle, CURLOPT_URL, buffer_string(&url));
    curl_easy_setopt(attempt->handle, CURLOPT_CUSTOMREQUEST, request->method);

    if (request->into) {
        add_header(attempt, arena_printf(arena, "Range: bytes=%" PRIu64 "-%" PRIu64,
                                         request->offset, request->offset + request->length - 1));
    }
    if (request->body.data) {
        curl_easy_setopt(attempt->handle, CURLOPT_POSTFIELDS, request->body.data);
        curl_easy_setopt(attempt->handle, CURLOPT_POSTFIELDSIZE_LARGE,
                         (curl_off_t)request->body.length);
        add_header(attempt, "Content-Type: application/octet-stream");
    }
}

/* The body's hash is signed too, so the server refuses an upload that was damaged on its way. */
static void sign(GbS3Attempt *attempt, GbArena *arena, const GbCredentials *credentials)
{
    GbBytes body = attempt->request->body;
    GbSha256 digest = hash_sha256(body.data ? body : bytes_of(""));
    add_header(attempt, arena_printf(arena, "x-amz-content-sha256: %s",
                                     hash_hex(arena, digest.bytes, sizeof(digest.bytes))));
    if (credentials->session_token) {
        add_header(attempt,
                   arena_printf(arena, "x-amz-security-token: %s", credentials->session_token));
    }

    curl_easy_setopt(attempt->handle, CURLOPT_AWS_SIGV4,
                     arena_printf(arena, "aws:amz:%s:s3", attempt->settings->region));
    curl_easy_setopt(attempt->handle, CURLOPT_USERNAME, credentials->access_key_id);
    curl_easy_setopt(attempt->handle, CURLOPT_PASSWORD, credentials->secret_access_key);
}

static void limit_waiting(const GbS3Attempt *attempt)
{
    long seconds = attempt->settings->stall_seconds;
    curl_easy_setopt(attempt->handle, CURLOPT_CONNECTTIMEOUT, seconds);
    curl_easy_setopt(attempt->handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(attempt->handle, CURLOPT_LOW_SPEED_TIME,
                     attempt->request->is_slow ? seconds * SLOW_REQUEST_FACTOR : seconds);
    if (attempt->request->is_hurried)
        curl_easy_setopt(attempt->handle, CURLOPT_TIMEOUT_MS, (long)HURRIED_MILLISECONDS);
}

void s3_attempt_begin(GbS3Attempt *attempt, GbArena *arena, const GbCredentials *credentials)
{
    CURL *handle = curl_easy_init();
    *attempt = (GbS3Attempt){attempt->request, attempt->settings, .handle = handle};
    attempt->request->reply = (GbBuffer){.arena = arena};

    describe(attempt, arena);
    sign(attempt, arena, credentials);
    limit_waiting(attempt);

    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, attempt->headers);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, attempt);
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, attempt->cause);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "PolyGobble/" GOBBLE_VERSION);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(handle, CURLOPT_BUFFERSIZE, TRANSFER_BUFFER);
    /* Throughput comes from many connections, and one that stalls then holds up one request. */
    curl_easy_setopt(handle, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    if (attempt->settings->ca_bundle)
        curl_easy_setopt(handle, CURLOPT_CAINFO, attempt->settings->ca_bundle);
}

void s3_attempt_end(GbS3Attempt *attempt)
{
    curl_easy_cleanup(attempt->handle);
    curl_slist_free_all(attempt->headers);
    attempt->handle = NULL;
    attempt->headers = NULL;
}

GbBytes s3_reply_element(const GbS3Request *request, const char *name)
{
    GbBytes rest = buffer_bytes(&request->reply);
    return xml_take_element(&rest, name);
}

static const char *header_of(const GbS3Attempt *attempt, const char *name)
{
    struct curl_header *header;
    if (curl_easy_header(attempt->handle, name, 0, CURLH_HEADER, -1, &header) != CURLHE_OK)
        return NULL;
    return arena_strdup(attempt->request->reply.arena, header->value);
}

static bool wrong_range(GbError *error)
{
    return error_set(error, GB_ERROR_IO, "the store did not send the range that was asked for");
}

static bool explain_transfer(const GbS3Attempt *attempt, CURLcode result, GbError *error)
{
    const char *cause = attempt->cause[0] ? attempt->cause : curl_easy_strerror(result);
    switch (result) {
    case CURLE_WRITE_ERROR:
        return wrong_range(error);
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        error_fill(error, GB_ERROR_IO, "cannot trust the store's certificate: %s", cause);
        return error_hint(error, "Set AWS_CA_BUNDLE to the file of the authority that signed it.");
    case CURLE_URL_MALFORMAT:
        return error_set(error, GB_ERROR_IO, "AWS_ENDPOINT_URL is wrong: %s", cause);
    default:
        return error_set(error, GB_ERROR_UNAVAILABLE, "no answer from the store: %s", cause);
    }
}

static bool explain_refusal(const GbS3Attempt *attempt, long status, GbError *error)
{
    GbBytes code = s3_reply_element(attempt->request, "Code");
    for (const Refusal *known = refusals; known < refusals + COUNT_OF(refusals); known++) {
        if (bytes_equal(code, bytes_of(known->code))) {
            error_fill(error, known->kind, "%s (%s)", known->meaning, known->code);
            return error_hint(error, "%s", known->hint);
        }
    }

    bool may_pass = is_success(status) || status >= 500 || status == 408 || status == 429;
    return error_set(error, may_pass ? GB_ERROR_UNAVAILABLE : GB_ERROR_IO,
                     "the store replied with status %ld%s%.*s", status, code.length ? ", " : "",
                     BYTES_ARGS(code));
}

static bool check_range(const GbS3Attempt *attempt, GbError *error)
{
    GbS3Request *request = attempt->request;

    /* "bytes FIRST-LAST/SIZE". Without it, the reply is the whole object. */
    const char *range = header_of(attempt, "Content-Range");
    const char *size = range ? strchr(range, '/') : NULL;
    uint64_t first = size ? strtoull(range + strcspn(range, "0123456789"), NULL, 10) : 0;
    request->object_size = size ? strtoull(size + 1, NULL, 10) : attempt->received;

    if (first != request->offset)
        return wrong_range(error);
    if (attempt->received == request->length)
        return true;
    if (first + attempt->received == request->object_size)
        return error_set(error, GB_ERROR_CORRUPT, "it is shorter than it should be");
    return error_set(error, GB_ERROR_UNAVAILABLE, "the store's reply was cut short");
}

bool s3_attempt_judge(GbS3Attempt *attempt, CURLcode result, GbError *error)
{
    GbS3Request *request = attempt->request;
    long status = status_of(attempt);

    /* A server that refuses an upload may hang up on the rest of it. */
    if (status >= 300 && s3_reply_element(request, "Code").data)
        return explain_refusal(attempt, status, error);
    if (result != CURLE_OK)
        return explain_transfer(attempt, result, error);

    const char *expected = request->expected_element;
    if (!is_success(status) || s3_reply_element(request, "Error").data ||
        (expected && !s3_reply_element(request, expected).data))
        return explain_refusal(attempt, status, error);

    request->etag = header_of(attempt, "ETag");
    return !request->into || check_range(attempt, error);
}
