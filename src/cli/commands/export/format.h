/* A format of `gobble export`: one file that defines a GbExportFormat, and a line in export.c. */
#pragma once

#include "catalog/values.h"
#include "common/error.h"
#include "common/row.h"

typedef struct {
    GbArena *arena;
    GbBuffer pending; /* what a format appends here is written out between rows */
    uint64_t written; /* the bytes before those */

    size_t column_count;
    const GbHeading *headings;
    const GbSqlType *types;
    bool is_whole_events; /* the columns are event_time and raw, as none were asked for */
    void *state;          /* the format's own */
} GbExport;

typedef struct {
    const char *name;
    bool writes_whole_events; /* by default, rather than every column */
    bool is_binary;

    /* Only `add_row` is required. `close` follows `begin` whatever has happened since. */
    void (*begin)(GbExport *export);
    bool (*add_row)(GbExport *export, const char *const *cells, GbError *error);
    bool (*finish)(GbExport *export, GbError *error);
    void (*close)(GbExport *export);
} GbExportFormat;

extern const GbExportFormat ndjson_export;
extern const GbExportFormat csv_export;
extern const GbExportFormat parquet_export;
