/* Whole objects, as the keeper handles them. */
#pragma once

#include "catalog/seals.h"
#include "store/store.h"

/* A segment's objects differ only in their extensions: "parquet", "synopsis" and "record". */
const char *object_sibling(GbArena *arena, const char *key, const char *extension);

/* False for a name that we would never give, which need not even be text. */
bool object_key_is_plain(const char *key);

bool object_read(GbStore *store, GbArena *arena, const char *key, GbBytes *content, GbIo *io,
                 GbError *error);

/* Reads it, as an ETag proves nothing in general. Another size or SHA-256 is GB_ERROR_CORRUPT. */
bool object_verify(GbStore *store, const GbObjectRecord *object, GbIo *io, GbError *error);
