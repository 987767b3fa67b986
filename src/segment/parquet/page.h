/* A page: a Thrift header, then one zstd frame. Data pages are of version 1. */
#pragma once

#include "common/buffer.h"
#include "common/cursor.h"
#include "segment/parquet/format.h"

typedef struct {
    bool is_dictionary;
    GbParquetEncoding encoding;
    uint32_t slot_count; /* or a dictionary's entries */
    uint32_t content_size;
    GbBytes frame;
} GbPage;

void page_write(GbBuffer *out, const GbPage *page);

/* Reads the headers that page_write makes, and no others. Borrows the frame. */
GbPage page_read(GbCursor *cursor);
