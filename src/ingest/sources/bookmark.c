#include "ingest/sources/bookmark.h"

#include <stdalign.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct GbBookmarker {
    XXH3_state_t state;
    uint64_t length;
};

GbBookmarker *bookmarker_create(GbArena *arena)
{
    /* The state must be aligned to a cache line, which is more than an arena promises. */
    size_t alignment = alignof(GbBookmarker);
    char *room = arena_zalloc(arena, 1, sizeof(GbBookmarker) + alignment);
    GbBookmarker *marker = (GbBookmarker *)(room + alignment - ((uintptr_t)room % alignment));
    XXH3_64bits_reset(&marker->state);
    return marker;
}

void bookmarker_pass(GbBookmarker *marker, GbBytes text)
{
    XXH3_64bits_update(&marker->state, text.data, text.length);
    marker->length += text.length;
}

GbBookmark bookmarker_place(const GbBookmarker *marker)
{
    return (GbBookmark){marker->length, XXH3_64bits_digest(&marker->state)};
}

bool bookmark_match(GbBookmark bookmark, GbSource *source, GbBookmarkMatch *match, GbError *error)
{
    GbArena *arena = arena_create();
    GbBookmarker *marker = bookmarker_create(arena);
    bool was_read = true;
    while (was_read && marker->length < bookmark.length && !source_is_finished(source)) {
        was_read = source_fill(source, error);
        bookmarker_pass(marker, source_take(source, bookmark.length - marker->length));
    }

    GbBookmark place = bookmarker_place(marker);
    arena_destroy(arena);
    if (place.length != bookmark.length || place.hash != bookmark.hash) {
        *match = GB_TEXT_DIFFERS;
        return was_read;
    }

    /* A fault after the bookmark is for the load to meet. */
    GbError later;
    while (source->pending.length == 0 && !source->has_ended && source_fill(source, &later))
        continue;
    *match = source_is_finished(source) ? GB_TEXT_ENDS_THERE : GB_TEXT_GOES_ON;
    return true;
}
