#include "common/random.h"

#include <openssl/rand.h>
#include <stdlib.h>

char *random_secret(GbArena *arena, size_t size)
{
    unsigned char *bytes = arena_alloc(arena, size, 1);

    /* Without a source of randomness there is no safe way to go on. */
    if (RAND_bytes(bytes, (int)size) != 1)
        abort();
    return hash_hex(arena, bytes, size);
}
