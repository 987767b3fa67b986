#include "gateway/keys.h"

#include <openssl/evp.h>
#include <pthread.h>
#include <strings.h>

#include "common/clock.h"
#include "common/hash.h"

/* Also how long a revoked key goes on working. */
#define REMEMBERED_FOR (2 * GB_SECOND)

enum {
    SLOT_COUNT = 1024,
};

typedef struct {
    GbSha256 hash;
    int64_t expires_at;
    GbIdentity identity;
} GbKnownKey;

/* Two locks, so that a stream of wrong keys never delays the known ones. */
struct GbKeys {
    pthread_mutex_t slots_lock;
    GbKnownKey slots[SLOT_COUNT];
    pthread_mutex_t lookup_lock;
    GbGatewayCatalogs *catalogs;
};

GbKeys *keys_create(GbArena *arena, GbGatewayCatalogs *catalogs)
{
    GbKeys *keys = ARENA_NEW(arena, GbKeys);
    pthread_mutex_init(&keys->slots_lock, NULL);
    pthread_mutex_init(&keys->lookup_lock, NULL);
    keys->catalogs = catalogs;
    return keys;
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

static bool recall(GbKeys *keys, const GbSha256 *hash, GbIdentity *identity)
{
    pthread_mutex_lock(&keys->slots_lock);
    const GbKnownKey *known = slot_for(keys, hash);
    bool is_known =
        memcmp(&known->hash, hash, sizeof(*hash)) == 0 && clock_monotonic() <= known->expires_at;
    if (is_known)
        *identity = known->identity;
    pthread_mutex_unlock(&keys->slots_lock);
    return is_known;
}

static void remember(GbKeys *keys, const GbSha256 *hash, const GbIdentity *identity)
{
    pthread_mutex_lock(&keys->slots_lock);
    *slot_for(keys, hash) = (GbKnownKey){*hash, clock_monotonic() + REMEMBERED_FOR, *identity};
    pthread_mutex_unlock(&keys->slots_lock);
}

/* A sender drops its events on 401, so a fault in the gateway's own login must not be one. */
static bool blame_gateway(GbError *error)
{
    error->kind = GB_ERROR_UNAVAILABLE;
    return false;
}

static bool look_in(const GbGatewayCatalog *place, const char *key, GbIdentity *identity,
                    GbError *error)
{
    identity->catalog = place;
    GbCatalog *catalog = catalog_pool_take(place->lookups);
    bool is_known = catalog_connect(catalog, error)
                        ? catalog_authenticate(catalog, key, &identity->caller, error)
                        : blame_gateway(error);
    catalog_pool_give_back(place->lookups, catalog);
    return is_known;
}

static bool look_up(GbKeys *keys, GbArena *arena, const char *key, GbIdentity *identity,
                    GbError *error)
{
    GbGatewayCatalogList places = {0};
    if (!catalogs_list(keys->catalogs, arena, &places, error))
        return blame_gateway(error);

    /* A catalog that is down may be the key's, but must not keep out the keys of the others. */
    GbError outage = {0};
    for (size_t i = 0; i < places.count; i++) {
        if (look_in(places.items[i], key, identity, error))
            return true;
        if (error->kind == GB_ERROR_UNAVAILABLE)
            outage = *error;
        else if (error->kind != GB_ERROR_NOT_FOUND)
            return false;
    }
    if (outage.kind != GB_OK) {
        *error = outage;
        return false;
    }

    error->kind = GB_ERROR_UNAUTHORIZED;
    *identity =
        (GbIdentity){.caller.login = "unknown", .catalog = catalogs_get(keys->catalogs, NULL)};
    return keys_audit_refusal(identity, error);
}

bool keys_identify(GbKeys *keys, GbArena *arena, const char *key, GbIdentity *identity,
                   GbError *error)
{
    GbSha256 hash = hash_sha256(bytes_of(key));
    if (recall(keys, &hash, identity))
        return true;

    /* Another thread may have looked this very key up while we waited. */
    pthread_mutex_lock(&keys->lookup_lock);
    bool known = recall(keys, &hash, identity);
    if (!known && look_up(keys, arena, key, identity, error)) {
        remember(keys, &hash, identity);
        known = true;
    }
    pthread_mutex_unlock(&keys->lookup_lock);
    return known;
}

bool keys_audit_refusal(const GbIdentity *identity, const GbError *refusal)
{
    GbError ignored;
    GbCatalog *catalog = catalog_pool_take(identity->catalog->lookups);
    catalog_note_refusal(catalog, &identity->caller, refusal->message, &ignored);
    catalog_pool_give_back(identity->catalog->lookups, catalog);
    return false;
}
