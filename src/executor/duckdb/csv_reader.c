#include "executor/duckdb/csv_reader.h"

#include <linux/memfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/disk.h"
#include "executor/duckdb/database.h"

struct GbCsvReader {
    duckdb_database database;
};

GbCsvReader *csv_reader_open(GbArena *arena, GbError *error)
{
    GbCsvReader *reader = ARENA_NEW(arena, GbCsvReader);
    return database_open_for_files(&reader->database, error) ? reader : NULL;
}

void csv_reader_close(GbCsvReader *reader)
{
    if (reader)
        duckdb_close(&reader->database);
}

/* One buffer takes all of the text, so no row is too long for it. */
static const char *make_statement(GbArena *arena, GbCsvText rows, int descriptor)
{
    GbBuffer sql = {.arena = arena};
    buffer_printf(&sql,
                  "FROM read_csv('/proc/self/fd/%d', delim = chr(%d), quote = '\"', escape = '\"', "
                  "new_line = '\\n', auto_detect = false, header = false, ignore_errors = true, "
                  "parallel = false, max_line_size = %zu, buffer_size = %zu, columns = {",
                  descriptor, rows.separator, rows.text.length + 1, rows.text.length + 1);
    for (size_t i = 0; i < rows.width; i++)
        buffer_printf(&sql, "c%zu: 'VARCHAR', ", i);
    buffer_append_string(&sql, "})");
    return buffer_string(&sql);
}

static void give_rows(GbArena *arena, duckdb_result *result, GbCsvRowTaker *take, void *context)
{
    size_t width = duckdb_column_count(result);
    GbBytes *cells = ARENA_ARRAY(arena, GbBytes, width);

    for (duckdb_data_chunk chunk; (chunk = duckdb_fetch_chunk(*result));) {
        for (idx_t row = 0; row < duckdb_data_chunk_get_size(chunk); row++) {
            for (size_t i = 0; i < width; i++)
                cells[i] = database_bytes(duckdb_data_chunk_get_vector(chunk, i), row);
            take(context, cells);
        }
        duckdb_destroy_data_chunk(&chunk);
    }
}

static bool read_descriptor(GbCsvReader *reader, GbCsvText rows, int descriptor,
                            GbCsvRowTaker *take, void *context, GbError *error)
{
    duckdb_connection connection = NULL;
    if (duckdb_connect(reader->database, &connection) != DuckDBSuccess)
        return error_set(error, GB_ERROR_INTERNAL, "cannot connect to DuckDB");

    GbArena *arena = arena_create();
    duckdb_result result;
    bool was_read =
        duckdb_query(connection, make_statement(arena, rows, descriptor), &result) == DuckDBSuccess;
    if (was_read)
        give_rows(arena, &result, take, context);
    else
        error_set(error, GB_ERROR_INVALID, "cannot read the rows: %s",
                  duckdb_result_error(&result));

    duckdb_destroy_result(&result);
    duckdb_disconnect(&connection);
    arena_destroy(arena);
    return was_read;
}

bool csv_reader_read(GbCsvReader *reader, GbCsvText rows, GbCsvRowTaker *take, void *context,
                     GbError *error)
{
    if (rows.text.length == 0)
        return true;

    /* DuckDB reads only files. The oldest C library that we run on has no name for this call. */
    int descriptor = (int)syscall(SYS_memfd_create, "gobble-csv", MFD_CLOEXEC);
    if (descriptor < 0)
        return error_from_errno(error, "cannot make a file in memory");

    bool was_read = disk_write_at(descriptor, rows.text, 0)
                        ? read_descriptor(reader, rows, descriptor, take, context, error)
                        : error_from_errno(error, "cannot write to a file in memory");
    close(descriptor);
    return was_read;
}
