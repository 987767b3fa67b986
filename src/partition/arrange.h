/*
 * Arranging a seal's rows by the keys of a policy. Every step is stable, so rows that come in order
 * of time and id end in order of partition, cluster keys, time and id.
 */
#pragma once

#include "partition/partition.h"

typedef struct {
    GbLayoutKeys partition_by;
    GbLayoutKeys cluster_by;
    size_t max_partitions; /* at least 1, and the overflow counts */
} GbKeyPolicy;

/* The rows of one future segment. */
typedef struct {
    GbEventRef *rows;
    size_t count;
    GbBytes partition;
} GbPart;

typedef GB_ARRAY(GbPart) GbParts;

/*
 * Splits each of the runs by partition and clusters the parts, moving rows only within their run.
 * If the runs together have too many partitions, the smallest share an overflow that claims
 * nothing.
 */
GbParts arrange_rows(GbArena *arena, const GbKeyPolicy *policy, GbParts runs);
