/* The writer's reverse: a block of a segment as the events that it was written from. */
#pragma once

#include "event/pivot.h"
#include "segment/index.h"

/*
 * Fills one of `rows` for each of the block's, with events in the arena that borrow nothing.
 * `object` is the segment's whole Parquet object, which the caller has proven.
 */
bool segment_restore_block(GbArena *arena, const GbSegmentIndex *index, size_t block,
                           GbBytes object, GbEventRef *rows, GbError *error);
