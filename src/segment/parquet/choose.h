/* Choosing how to write a chunk, from its values. */
#pragma once

#include "segment/parquet/compress.h"
#include "segment/parquet/dictionary.h"

typedef struct {
    GbParquetEncoding encoding; /* of the data pages */
    GbCompression compression;  /* of the data pages */
    size_t content_size;        /* about what the data pages hold before compression */

    /* Only with GB_PARQUET_RLE_DICTIONARY. */
    GbDictionary dictionary;
    GbCompression dictionary_compression;
    unsigned code_width;
} GbEncodingChoice;

/* `level` is zstd's, for bytes in which it pays to look for matches. */
GbEncodingChoice choose_encoding(GbArena *arena, GbParquetValues values, bool needs_dictionary,
                                 int level);
