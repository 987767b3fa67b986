/*
 * A filter too large to read whole: a run of pages of one size (the last may be shorter), each of
 * which ends in its own checksum, so that a summary needs to hold none of them.
 */
#pragma once

#include "store/cache.h"

enum {
    GB_PAGE_CHECKSUM_SIZE = sizeof(uint64_t),
};

typedef struct {
    uint64_t offset;
    uint64_t length;
    uint64_t page_size;
    uint64_t salt; /* with its number, seeds a page's checksum, so none can pass for another */
} GbPages;

/* No pages yet, at the end of `object`. */
GbPages pages_begin(const GbBuffer *object, size_t content_size, uint64_t salt);

/* Only the last page may have less than the size of content given to pages_begin. */
void pages_append(GbPages *pages, GbBuffer *object, GbBytes content);

size_t pages_count(const GbPages *pages);

void pages_encode(GbBuffer *out, const GbPages *pages);

/* `base` is where the buffer that they were written to lies in the stored object. */
GbPages pages_decode(GbCursor *cursor, uint64_t base);

GbCacheRead pages_read(const GbPages *pages, const char *key, size_t number);

/* For a reader that has all the pages in `bytes`. */
GbBytes pages_at(const GbPages *pages, GbBytes bytes, size_t number);
bool pages_are_whole(const GbPages *pages, GbBytes bytes);

/* A page that was read, without its checksum. */
GbBytes page_content(GbBytes page);
