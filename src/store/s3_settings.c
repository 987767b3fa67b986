#include "store/s3_settings.h"

#include <curl/curl.h>

#include "store/driver.h"
#include "store/variable.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."

enum {
    S3_KEY_LIMIT = 1024,
    DEFAULT_MAX_ATTEMPTS = 6,
    DEFAULT_STALL_SECONDS = 10,
    SETTING_LIMIT = 3600,
};

void s3_append_escaped(GbBuffer *url, GbBytes text)
{
    char *escaped = curl_easy_escape(NULL, text.length ? text.data : "", (int)text.length);
    buffer_append_string(url, escaped);
    curl_free(escaped);
}

void s3_append_key(GbBuffer *url, const char *key)
{
    while (*key) {
        GbBytes name = {key, strcspn(key, "/")};
        s3_append_escaped(url, name);
        key += name.length;
        if (*key == '/')
            buffer_put_u8(url, (uint8_t)*key++);
    }
}

static bool is_name(const char *text)
{
    return text[0] != '\0' && text[0] != '.' && text[strspn(text, NAME_CHARACTERS)] == '\0';
}

static bool read_count(const char *name, long *count, GbError *error)
{
    const char *text = variable_or(name, NULL);
    if (!text)
        return true;

    char *end;
    *count = strtol(text, &end, 10);
    if (*end != '\0' || *count < 1 || *count > SETTING_LIMIT) {
        return error_set(error, GB_ERROR_INVALID, "%s must be a whole number from 1 to %d", name,
                         SETTING_LIMIT);
    }
    return true;
}

static char *without_end_slashes(char *text)
{
    for (size_t length = strlen(text); length > 0 && text[length - 1] == '/'; length--)
        text[length - 1] = '\0';
    return text;
}

/* Appends the bucket's own URL, up to its slash. */
static bool append_bucket(GbBuffer *url, const char *bucket, const char *region, GbError *error)
{
    const char *custom = variable_or("AWS_ENDPOINT_URL_S3", variable_or("AWS_ENDPOINT_URL", NULL));
    const char *endpoint = custom ? without_end_slashes(arena_strdup(url->arena, custom))
                                  : arena_printf(url->arena, "https://s3.%s.amazonaws.com", region);

    /* The value is not quoted, as a password may have been typed into it. */
    bool is_http = curl_strnequal(endpoint, "http://", strlen("http://")) ||
                   curl_strnequal(endpoint, "https://", strlen("https://"));
    if (!is_http || strpbrk(endpoint, "@?# \t\r\n")) {
        return error_set(error, GB_ERROR_INVALID,
                         "AWS_ENDPOINT_URL must look like https://HOST or http://HOST:PORT");
    }

    /* A dot in the bucket's name would not match AWS's wildcard certificate. */
    const char *usual = custom || strchr(bucket, '.') ? "path" : "virtual";
    const char *addressing = variable_or("GOBBLE_S3_ADDRESSING", usual);
    const char *host = strchr(endpoint, ':') + strlen("://");
    if (strcmp(addressing, "path") == 0)
        buffer_printf(url, "%s/%s/", endpoint, bucket);
    else if (strcmp(addressing, "virtual") == 0)
        buffer_printf(url, "%.*s%s.%s/", (int)(host - endpoint), endpoint, bucket, host);
    else
        return error_set(error, GB_ERROR_INVALID, "GOBBLE_S3_ADDRESSING must be path or virtual");
    return true;
}

bool s3_settings_load(GbArena *arena, const char *location, GbS3Settings *settings, GbError *error)
{
    char *prefix = without_end_slashes(arena_strdup(arena, location));
    *settings = (GbS3Settings){
        .name = arena_printf(arena, "s3://%s/", prefix),
        .region = variable_or("AWS_REGION", variable_or("AWS_DEFAULT_REGION", "us-east-1")),
        .ca_bundle = variable_or("AWS_CA_BUNDLE", variable_or("SSL_CERT_FILE", NULL)),
        .max_attempts = DEFAULT_MAX_ATTEMPTS,
        .stall_seconds = DEFAULT_STALL_SECONDS,
    };

    const char *bucket = strsep(&prefix, "/");
    if (!is_name(bucket)) {
        error_fill(error, GB_ERROR_INVALID, "the store's URL has no valid bucket name");
        return error_hint(error, "Write s3://BUCKET/PREFIX, with keys in the AWS_* variables.");
    }
    if (prefix &&
        (!store_key_is_valid(prefix) || strlen(prefix) >= S3_KEY_LIMIT - GB_STORE_KEY_LIMIT))
        return error_set(error, GB_ERROR_INVALID, "\"%s\" is not a valid prefix", prefix);
    if (!is_name(settings->region))
        return error_set(error, GB_ERROR_INVALID, "\"%s\" is not a region", settings->region);

    GbBuffer url = {.arena = arena};
    if (!append_bucket(&url, bucket, settings->region, error))
        return false;
    settings->bucket_url = buffer_string(&url);
    settings->prefix = prefix ? arena_printf(arena, "%s/", prefix) : "";

    return read_count("AWS_MAX_ATTEMPTS", &settings->max_attempts, error) &&
           read_count("GOBBLE_S3_STALL_SECONDS", &settings->stall_seconds, error);
}
