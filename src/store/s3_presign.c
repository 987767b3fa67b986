#include "store/s3_presign.h"

#include <inttypes.h>
#include <time.h>

#include "common/hash.h"
#include "store/s3_client.h"

#define ALGORITHM "AWS4-HMAC-SHA256"

typedef struct {
    GbCredentials credentials;
    char time[sizeof("20260101T000000Z")];
    const char *scope; /* DAY/REGION/s3/aws4_request */
} Signer;

static const char *hex_of(GbArena *arena, GbSha256 digest)
{
    return hash_hex(arena, digest.bytes, sizeof(digest.bytes));
}

/* In the order of their names, as the signature needs them. */
static const char *parameters(GbArena *arena, const Signer *signer, int64_t seconds)
{
    const GbCredentials *credentials = &signer->credentials;
    GbBuffer query = {.arena = arena};
    buffer_append_string(&query, "X-Amz-Algorithm=" ALGORITHM "&X-Amz-Credential=");
    s3_append_escaped(
        &query, bytes_of(arena_printf(arena, "%s/%s", credentials->access_key_id, signer->scope)));
    buffer_printf(&query, "&X-Amz-Date=%s&X-Amz-Expires=%" PRId64, signer->time, seconds);

    if (credentials->session_token) {
        buffer_append_string(&query, "&X-Amz-Security-Token=");
        s3_append_escaped(&query, bytes_of(credentials->session_token));
    }
    buffer_append_string(&query, "&X-Amz-SignedHeaders=host");
    return buffer_string(&query);
}

static const char *signature(GbArena *arena, const Signer *signer, const char *url,
                             const char *query)
{
    const char *host = strchr(url, ':') + strlen("://");
    const char *path = strchr(host, '/');
    const char *request = arena_printf(arena, "GET\n%s\n%s\nhost:%.*s\n\nhost\nUNSIGNED-PAYLOAD",
                                       path, query, (int)(path - host), host);
    const char *message = arena_printf(arena, ALGORITHM "\n%s\n%s\n%s", signer->time, signer->scope,
                                       hex_of(arena, hash_sha256(bytes_of(request))));

    /* Each part of the scope is signed with the signature of the one before. */
    GbBytes secret = bytes_of(arena_printf(arena, "AWS4%s", signer->credentials.secret_access_key));
    for (char *rest = arena_strdup(arena, signer->scope); rest;) {
        GbSha256 next = hash_sign(secret, bytes_of(strsep(&rest, "/")));
        secret = arena_copy(arena, (GbBytes){(const char *)next.bytes, sizeof(next.bytes)});
    }
    return hex_of(arena, hash_sign(secret, bytes_of(message)));
}

const char *s3_presign(void *client, GbArena *arena, const char *key, int64_t seconds,
                       GbError *error)
{
    const GbS3Settings *settings = s3_client_settings(client);
    Signer signer;
    if (!credentials_load(arena, &signer.credentials, error))
        return NULL;

    struct tm now;
    strftime(signer.time, sizeof(signer.time), "%Y%m%dT%H%M%SZ",
             gmtime_r(&(time_t){time(NULL)}, &now));
    signer.scope = arena_printf(arena, "%.8s/%s/s3/aws4_request", signer.time, settings->region);

    GbBuffer url = {.arena = arena};
    buffer_append_string(&url, settings->bucket_url);
    s3_append_key(&url, settings->prefix);
    s3_append_key(&url, key);

    const char *query = parameters(arena, &signer, seconds);
    const char *proof = signature(arena, &signer, buffer_string(&url), query);
    buffer_printf(&url, "?%s&X-Amz-Signature=%s", query, proof);
    return buffer_string(&url);
}
