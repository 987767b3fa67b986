/*
 * A segment's partition: its keys, each with a claim, as bytes that the catalog keeps. It names its
 * own keys, so it outlives the policy that made it. An empty one claims nothing, and so does one
 * that is damaged or of a newer version.
 */
#pragma once

#include "partition/claim.h"
#include "query/task.h"

enum {
    /* As many as the catalog lets a policy have. */
    GB_MAX_LAYOUT_KEYS = 4,
    /* The longest string or number that has a partition to itself, or counts in clustering. */
    GB_MAX_KEY_BYTES = 256,
};

typedef struct {
    size_t count;
    GbLayoutKey items[GB_MAX_LAYOUT_KEYS];
} GbLayoutKeys;

/* Appends the event's claims under the keys. Events of one partition give the same bytes. */
void partition_append_claims(GbBuffer *out, const GbLayoutKeys *keys, const GbEventRef *event);

/* The partition of the events that gave these claims. */
GbBytes partition_encode(GbArena *arena, const GbLayoutKeys *keys, GbBytes claims);

/* For people and other programs: an object with each path's claim. NULL if it claims nothing. */
const char *partition_json(GbArena *arena, GbBytes partition);

/* What the filter can be for the partition's events. */
GbTruths partition_truths(GbArena *arena, GbBytes partition, const GbExpr *filter);

/* Moves the segments whose partitions can pass the filter to the front, in order; counts them. */
size_t partitions_prune(GbArena *arena, GbSegmentRef *segments, size_t count, const GbExpr *filter);
