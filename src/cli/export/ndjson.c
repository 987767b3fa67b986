#include "cli/export/format.h"

static bool add_row(GbExport *export, const char *const *cells, GbError *error)
{
    (void)error;
    if (export->is_whole_events) {
        buffer_append_string(&export->pending, cells[0]);
        buffer_put_u8(&export->pending, '\n');
    } else {
        row_append_json(&export->pending, export->headings, cells, export->column_count);
    }
    return true;
}

const GbExportFormat ndjson_export = {
    .name = "ndjson",
    .writes_whole_events = true,
    .add_row = add_row,
};
