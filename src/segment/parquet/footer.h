/* The ends of a Parquet file: its magic number, and the footer that describes it. */
#pragma once

#include "segment/parquet/chunk_writer.h"

typedef enum {
    GB_PARQUET_UNANNOTATED,
    GB_PARQUET_STRING,
    GB_PARQUET_JSON,
    GB_PARQUET_TIMESTAMP, /* microseconds, UTC */
} GbParquetAnnotation;

typedef struct {
    const char *name;
    GbParquetType type;
    GbParquetAnnotation annotation;
    GbParquetRepetition repetition; /* repeated columns come in pairs: a map's keys and values */
    int32_t field_id;               /* 0 for none */
} GbParquetColumn;

typedef struct {
    const char *key;
    const char *value;
} GbParquetProperty;

typedef struct {
    const GbParquetColumn *columns; /* both columns of a map bear the map's name */
    size_t column_count;
    const GbWrittenChunk *chunks; /* one for each column, row group after row group */
    size_t row_group_count;
    const GbParquetProperty *properties;
    size_t property_count;
    const char *created_by;
} GbParquetFooter;

void parquet_begin_file(GbBuffer *out);
void parquet_end_file(GbBuffer *out, const GbParquetFooter *footer);
