/*
 * A place in a text, with a hash of all that is before it. So a load goes on from there only in a
 * file that truly starts with what was loaded, whatever its name, size, inode or compression.
 */
#pragma once

#include "ingest/sources/source.h"

/* Zeroed, it is the start of any text. */
typedef struct {
    uint64_t length;
    uint64_t hash;
} GbBookmark;

/* Follows a text as it is read. */
typedef struct GbBookmarker GbBookmarker;

GbBookmarker *bookmarker_create(GbArena *arena);
void bookmarker_pass(GbBookmarker *marker, GbBytes text);
GbBookmark bookmarker_place(const GbBookmarker *marker);

typedef enum {
    GB_TEXT_DIFFERS,
    GB_TEXT_ENDS_THERE,
    GB_TEXT_GOES_ON,
} GbBookmarkMatch;

/* Reads the source as far as the bookmark. */
bool bookmark_match(GbBookmark bookmark, GbSource *source, GbBookmarkMatch *match, GbError *error);
