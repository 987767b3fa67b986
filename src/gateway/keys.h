/* Whom an API key stands for, remembered for a few seconds. Threads may share it. */
#pragma once

#include "catalog/tenants.h"

typedef struct GbKeys GbKeys;

GbKeys *keys_create(GbArena *arena, const char *catalog);
void keys_destroy(GbKeys *keys);

/* The key in an Authorization header, which may be NULL: a bearer token or a Basic password. */
const char *keys_extract(GbArena *arena, const char *authorization, GbError *error);

/* An unknown key is GB_ERROR_UNAUTHORIZED. */
bool keys_identify(GbKeys *keys, GbArena *arena, const char *key, GbCaller *caller, GbError *error);
