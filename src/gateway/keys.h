/* Whom an API key stands for, remembered for two seconds. Threads may share it. */
#pragma once

#include "catalog/keys.h"
#include "gateway/catalogs.h"

typedef struct GbKeys GbKeys;

typedef struct {
    GbCaller caller;
    const GbGatewayCatalog *catalog; /* which has its tenant */
} GbIdentity;

GbKeys *keys_create(GbArena *arena, GbGatewayCatalogs *catalogs);

/* The key in an Authorization header, which may be NULL: a bearer token or a Basic password. */
const char *keys_extract(GbArena *arena, const char *authorization, GbError *error);

/* An unknown key is GB_ERROR_UNAUTHORIZED. */
bool keys_identify(GbKeys *keys, GbArena *arena, const char *key, GbIdentity *identity,
                   GbError *error);

/* Tells the audit log of a refusal, as well as it can. Returns false. */
bool keys_audit_refusal(const GbIdentity *identity, const GbError *refusal);
