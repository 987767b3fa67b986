/*
 * A claim: what all the events of a partition have in common under one key. It speaks of the stored
 * JSON value and of no column, so it holds whatever type the field is read as later.
 */
#pragma once

#include "common/cursor.h"
#include "event/pivot.h"
#include "query/predicate.h"

/* A partition or cluster key. */
typedef struct {
    GbBytes path;     /* at most GB_MAX_PATH_DEPTH keys deep */
    uint32_t buckets; /* 0 for a key by value */

    /* If a cluster key has any, it sets apart the rows with this text, and leaves the rest. */
    GB_ARRAY(GbBytes) values;
} GbLayoutKey;

/* Stored: add only at the end. Clustering sorts in this order. */
typedef enum {
    GB_CLAIM_ABSENT,
    GB_CLAIM_VALUE,     /* exactly this scalar; a JSON null is one under buckets too */
    GB_CLAIM_BUCKET,    /* any scalar of this bucket */
    GB_CLAIM_LONG,      /* any scalar that is too long to be named */
    GB_CLAIM_CONTAINER, /* any array or object */
    GB_CLAIM_KIND_COUNT,
} GbClaimKind;

typedef struct {
    GbClaimKind kind;
    uint32_t bucket;
    GbValue value;
} GbClaim;

/* The narrowest claim on one event, which is never GB_CLAIM_LONG. It borrows the event's text. */
GbClaim claim_of_event(GbArena *arena, GbLayoutKey key, const GbEventRef *event);

/* Equal claims give equal bytes. Decoding borrows them; damage fails the cursor. */
void claim_encode(GbBuffer *out, GbClaim claim);
GbClaim claim_decode(GbCursor *cursor, GbLayoutKey key);

/* A value as itself, and any other claim as an object. */
void claim_append_json(GbBuffer *out, GbLayoutKey key, GbClaim claim);

/* What an atom on the key's path can be for the events of which the claim holds. */
GbTruths claim_truths(GbArena *arena, GbLayoutKey key, GbClaim claim, const GbExpr *atom);
