/*
 * The level above the segment: postings from an identifier's keys to the segments of a group.
 * merge.h adds the section to a summary long after sealing.
 */
#pragma once

#include "synopsis/filters/postings.h"

/* `postings` is as postings_finish describes them, and `slot` is this segment's in them. */
void group_encode_section(GbBuffer *section, const char *object_key, size_t slot, GbBytes postings);
