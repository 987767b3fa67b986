#include "gateway/keys.h"

#include <openssl/evp.h>
#include <pthread.h>
#include <stdio.h>
#include <strings.h>

#include "common/clock.h"
#include "common/hash.h"

/* Also how long a revoked key goes on working. */
#define REMEMBERED_FOR (5 * GB_SECOND)

enum {
    SLOT_COUNT = 1024,
    NAME_SIZE = 64, /* of a PostgreSQL role, with its NUL */
};

typedef struct {
    GbSha256 hash;
    int64_t expires_at;
    int64_t tenant_id;
    char tenant[NAME_SIZE];
    char login[NAME_SIZE];
} GbKnownKey;

/* Two locks, so that a stream of wrong keys never delays the known ones. */
struct GbKeys {
    pthread_mutex_t slots_lock;
    GbKnownKey slots[SLOT_COUNT];
    pthread_mutex_t catalog_lock;
    GbCatalog *catalog;
};

GbKeys *keys_create(GbArena *arena, const char *catalog)
{
    GbKeys *keys = ARENA_NEW(arena, GbKeys);
    pthread_mutex_init(&keys->slots_lock, NULL);
    pthread_mutex_init(&keys->catalog_lock, NULL);
    keys->catalog = catalog_open(catalog, "gobble gateway keys");
    return keys;
}

void keys_destroy(GbKeys *keys)
{
    catalog_close(keys->catalog);
}

/* What follows the scheme, or NULL under another scheme. */
static const char *credentials_of(const char *authorization, const char *scheme)
{
    size_t length = strlen(scheme);
    if (!authorization || strncasecmp(authorization, scheme, length) != 0)
        return NULL;
    return authorization + length + strspn(authorization + length, " ");
}

static const char *basic_password(GbArena *arena, const char *encoded)
{
    size_t length = strlen(encoded);
    char *decoded = ARENA_ARRAY(arena, char, length + 1);
    if (EVP_DecodeBlock((unsigned char *)decoded, (const unsigned char *)encoded, (int)length) < 0)
        return NULL;

    const char *colon = strchr(decoded, ':');
    return colon ? colon + 1 : NULL;
}

const char *keys_extract(GbArena *arena, const char *authorization, GbError *error)
{
    const char *basic = credentials_of(authorization, "Basic ");
    const char *key =
        basic ? basic_password(arena, basic) : credentials_of(authorization, "Bearer ");
    if (key && key[0])
        return key;

    error_set(error, GB_ERROR_UNAUTHORIZED, "the request has no API key");
    error_hint(error, "Send it as `Authorization: Bearer KEY`, or as the Basic password.");
    return NULL;
}

static GbKnownKey *slot_for(GbKeys *keys, const GbSha256 *hash)
{
    return &keys->slots[((hash->bytes[0] * 256) + hash->bytes[1]) % SLOT_COUNT];
}

static bool recall(GbKeys *keys, GbArena *arena, const GbSha256 *hash, GbCaller *caller)
{
    pthread_mutex_lock(&keys->slots_lock);
    GbKnownKey known = *slot_for(keys, hash);
    pthread_mutex_unlock(&keys->slots_lock);

    if (memcmp(&known.hash, hash, sizeof(*hash)) != 0 || clock_monotonic() > known.expires_at)
        return false;
    *caller = (GbCaller){known.tenant_id, arena_strdup(arena, known.tenant),
                         arena_strdup(arena, known.login)};
    return true;
}

static void remember(GbKeys *keys, const GbSha256 *hash, const GbCaller *caller)
{
    GbKnownKey known = {
        .hash = *hash,
        .expires_at = clock_monotonic() + REMEMBERED_FOR,
        .tenant_id = caller->tenant_id,
    };
    snprintf(known.tenant, sizeof(known.tenant), "%s", caller->tenant);
    snprintf(known.login, sizeof(known.login), "%s", caller->login);

    pthread_mutex_lock(&keys->slots_lock);
    *slot_for(keys, hash) = known;
    pthread_mutex_unlock(&keys->slots_lock);
}

static bool look_up(GbKeys *keys, GbArena *arena, const char *key, GbCaller *caller, GbError *error)
{
    /* A sender drops its events on 401, so a fault in the gateway's own login must not be one. */
    if (!catalog_connect(keys->catalog, error)) {
        error->kind = GB_ERROR_UNAVAILABLE;
        return false;
    }
    return catalog_authenticate(keys->catalog, arena, bytes_of(key), caller, error);
}

bool keys_identify(GbKeys *keys, GbArena *arena, const char *key, GbCaller *caller, GbError *error)
{
    GbSha256 hash = hash_sha256(bytes_of(key));
    if (recall(keys, arena, &hash, caller))
        return true;

    /* Another thread may have looked this very key up while we waited. */
    pthread_mutex_lock(&keys->catalog_lock);
    bool known = recall(keys, arena, &hash, caller);
    if (!known && look_up(keys, arena, key, caller, error)) {
        remember(keys, &hash, caller);
        known = true;
    }
    pthread_mutex_unlock(&keys->catalog_lock);
    return known;
}
