/* Hashes. All of them end up in stored formats, so none may ever change. */
#pragma once

#include <stdint.h>

#include "common/arena.h"

enum {
    GB_SHA256_SIZE = 32,
};

typedef struct {
    uint8_t bytes[GB_SHA256_SIZE];
} GbSha256;

/* XXH3: for tables, filters and checksums against damage, not against an adversary. */
uint64_t hash64(GbBytes bytes);
uint64_t hash64_seeded(GbBytes bytes, uint64_t seed);

/* Spreads the bits of an integer (the SplitMix64 finaliser). */
static inline uint64_t hash64_mix(uint64_t value)
{
    value = (value ^ (value >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31);
}

GbSha256 hash_sha256(GbBytes bytes);

/* HMAC. */
GbSha256 hash_sign(GbBytes secret, GbBytes message);

/* Lower-case hexadecimal, NUL-terminated. */
char *hash_hex(GbArena *arena, const void *data, size_t size);

/* The same digits alone, into room for twice the size. */
void hash_write_hex(char *text, const void *data, size_t size);

/* Compares secrets in a time that does not depend on where they differ. */
bool secrets_equal(GbBytes a, GbBytes b);
