#include "common/hash.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash64(GbBytes bytes)
{
    return XXH3_64bits(bytes.data, bytes.length);
}

uint64_t hash64_seeded(GbBytes bytes, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes.data, bytes.length, seed);
}

GbSha256 hash_sha256(GbBytes bytes)
{
    GbSha256 digest;
    SHA256((const unsigned char *)bytes.data, bytes.length, digest.bytes);
    return digest;
}

GbSha256 hash_sign(GbBytes secret, GbBytes message)
{
    GbSha256 signature;
    if (!HMAC(EVP_sha256(), secret.data, (int)secret.length, (const unsigned char *)message.data,
              message.length, signature.bytes, NULL))
        arena_exhausted(0);
    return signature;
}

void hash_write_hex(char *text, const void *data, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    const uint8_t *bytes = data;
    for (size_t i = 0; i < size; i++) {
        text[i * 2] = digits[bytes[i] >> 4];
        text[(i * 2) + 1] = digits[bytes[i] & 15];
    }
}

char *hash_hex(GbArena *arena, const void *data, size_t size)
{
    char *text = ARENA_ARRAY(arena, char, (size * 2) + 1);
    hash_write_hex(text, data, size);
    return text;
}

bool secrets_equal(GbBytes a, GbBytes b)
{
    return a.length == b.length && CRYPTO_memcmp(a.data, b.data, a.length) == 0;
}
