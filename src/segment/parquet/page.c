#include "segment/parquet/page.h"

#include "segment/parquet/thrift.h"

/* PageType */
enum {
    DATA_PAGE = 0,
    DICTIONARY_PAGE = 2,
};

/* The fields of PageHeader. */
enum {
    PAGE_TYPE = 1,
    PAGE_UNCOMPRESSED_SIZE = 2,
    PAGE_COMPRESSED_SIZE = 3,
    PAGE_DATA_HEADER = 5,
    PAGE_DICTIONARY_HEADER = 7,
};

/* The fields of DataPageHeader, of which DictionaryPageHeader has the first two. */
enum {
    HEADER_NUM_VALUES = 1,
    HEADER_ENCODING = 2,
    HEADER_DEFINITION_ENCODING = 3,
    HEADER_REPETITION_ENCODING = 4,
};

static int inner_header_field(const GbPage *page)
{
    return page->is_dictionary ? PAGE_DICTIONARY_HEADER : PAGE_DATA_HEADER;
}

void page_write(GbBuffer *out, const GbPage *page)
{
    GbThrift header = {.out = out};
    thrift_put_i32(&header, PAGE_TYPE, page->is_dictionary ? DICTIONARY_PAGE : DATA_PAGE);
    thrift_put_i32(&header, PAGE_UNCOMPRESSED_SIZE, (int32_t)page->content_size);
    thrift_put_i32(&header, PAGE_COMPRESSED_SIZE, (int32_t)page->frame.length);

    GbThrift inner = thrift_begin_struct(&header, inner_header_field(page));
    thrift_put_i32(&inner, HEADER_NUM_VALUES, (int32_t)page->slot_count);
    thrift_put_i32(&inner, HEADER_ENCODING, (int32_t)page->encoding);
    if (!page->is_dictionary) {
        thrift_put_i32(&inner, HEADER_DEFINITION_ENCODING, GB_PARQUET_RLE);
        thrift_put_i32(&inner, HEADER_REPETITION_ENCODING, GB_PARQUET_RLE);
    }
    thrift_end_struct(&inner);
    thrift_end_struct(&header);

    buffer_append_bytes(out, page->frame);
}

static void expect_rle(GbCursor *cursor)
{
    if (thrift_next_size(cursor) != GB_PARQUET_RLE)
        cursor_fail(cursor);
}

GbPage page_read(GbCursor *cursor)
{
    GbPage page;
    uint32_t type = thrift_next_size(cursor);
    if (type != DATA_PAGE && type != DICTIONARY_PAGE)
        cursor_fail(cursor);
    page.is_dictionary = type == DICTIONARY_PAGE;
    page.content_size = thrift_next_size(cursor);
    uint32_t frame_size = thrift_next_size(cursor);

    thrift_expect_struct(cursor, inner_header_field(&page) - PAGE_COMPRESSED_SIZE);
    page.slot_count = thrift_next_size(cursor);
    page.encoding = (GbParquetEncoding)thrift_next_size(cursor);
    if (!page.is_dictionary) {
        expect_rle(cursor);
        expect_rle(cursor);
    }
    thrift_expect_end(cursor);
    thrift_expect_end(cursor);

    page.frame = cursor_take(cursor, frame_size);
    return page;
}
