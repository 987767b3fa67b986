#include "synopsis/filters/pages.h"

GbPages pages_begin(const GbBuffer *object, size_t content_size, uint64_t salt)
{
    return (GbPages){
        .offset = object->length,
        .page_size = content_size + GB_PAGE_CHECKSUM_SIZE,
        .salt = salt,
    };
}

size_t pages_count(const GbPages *pages)
{
    return (pages->length + pages->page_size - 1) / pages->page_size;
}

void pages_append(GbPages *pages, GbBuffer *object, GbBytes content)
{
    buffer_append_bytes(object, content);
    buffer_put_u64(object, hash64_seeded(content, pages->salt + pages_count(pages)));
    pages->length = object->length - pages->offset;
}

void pages_encode(GbBuffer *out, const GbPages *pages)
{
    buffer_put_varint(out, pages->offset);
    buffer_put_varint(out, pages->length);
    buffer_put_varint(out, pages->page_size);
    buffer_put_u64(out, pages->salt);
}

GbPages pages_decode(GbCursor *cursor, uint64_t base)
{
    GbPages pages;
    pages.offset = base + cursor_varint(cursor);
    pages.length = cursor_varint(cursor);
    pages.page_size = cursor_varint(cursor);
    pages.salt = cursor_u64(cursor);
    if (pages.page_size <= GB_PAGE_CHECKSUM_SIZE)
        cursor_fail(cursor);
    return pages;
}

GbCacheRead pages_read(const GbPages *pages, const char *key, size_t number)
{
    uint64_t start = number * pages->page_size;
    GbExtent extent = {
        .offset = pages->offset + start,
        .length = GB_MIN(pages->page_size, pages->length - start),
        .checksum = pages->salt + number,
    };
    return (GbCacheRead){.key = key, .extent = extent, .self_checking = true};
}

GbBytes pages_at(const GbPages *pages, GbBytes bytes, size_t number)
{
    GbCursor cursor = cursor_over(bytes);
    cursor_take(&cursor, number * pages->page_size);
    return cursor_take(&cursor, GB_MIN(pages->page_size, cursor.left));
}

bool pages_are_whole(const GbPages *pages, GbBytes bytes)
{
    for (size_t number = 0; number < pages_count(pages); number++) {
        if (!extent_checks_itself(pages_at(pages, bytes, number), pages->salt + number))
            return false;
    }
    return true;
}

GbBytes page_content(GbBytes page)
{
    return (GbBytes){page.data, page.length - GB_PAGE_CHECKSUM_SIZE};
}
