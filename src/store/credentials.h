/* AWS keys: from the usual variables, or else from a profile of the shared credentials file. */
#pragma once

#include "common/arena.h"
#include "common/error.h"

typedef struct {
    const char *access_key_id;
    const char *secret_access_key;
    const char *session_token; /* may be NULL */
} GbCredentials;

/* Reads them afresh each time, so keys that are rotated in the file apply at once. */
bool credentials_load(GbArena *arena, GbCredentials *credentials, GbError *error);
