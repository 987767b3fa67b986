#include "executor/duckdb/parquet_reader.h"

#include "executor/duckdb/parquet_schema.h"

struct GbParquetReader {
    GbArena *arena;
    GbLimits limits;
    const char *path;
    duckdb_database database;
    duckdb_connection connection;
    GbFileSchema schema;
    GbShape shape; /* of a row */

    duckdb_result rows;
    duckdb_data_chunk chunk;
    idx_t next_row; /* in the chunk */
    uint64_t rows_read;
};

/* DuckDB's first line says what is wrong. Its name for the file would mean nothing to the user. */
static bool refuse(const GbParquetReader *reader, const char *message, GbError *error)
{
    GbBytes line = {message, strcspn(message, "\n")};
    const char *path = memmem(line.data, line.length, reader->path, strlen(reader->path));
    GbBytes before = {line.data, path ? (size_t)(path - line.data) : line.length};
    size_t resumed = path ? before.length + strlen(reader->path) : line.length;
    GbBytes after = {line.data + resumed, line.length - resumed};

    return error_set(error, GB_ERROR_INVALID, "cannot read it as Parquet (%.*s%s%.*s)",
                     BYTES_ARGS(before), path ? "input" : "", BYTES_ARGS(after));
}

/* The type holds the file's names, so it is bound, as that of an empty list, and never spelt out.
 */
static void bind_column(GbParquetReader *reader, duckdb_result *columns, size_t column,
                        duckdb_prepared_statement statement)
{
    GbShape *shape = &reader->shape.members[column];
    shape->name = arena_copy(reader->arena, bytes_of(duckdb_column_name(columns, column)));

    duckdb_logical_type type = duckdb_column_logical_type(columns, column);
    duckdb_logical_type cast = shape_of_type(reader->arena, type, shape);
    duckdb_value no_items = NULL;
    duckdb_value list = duckdb_create_list_value(cast, &no_items, 0);
    duckdb_bind_value(statement, column + 1, list);

    duckdb_destroy_value(&list);
    duckdb_destroy_logical_type(&cast);
    duckdb_destroy_logical_type(&type);
}

static bool stream_columns(GbParquetReader *reader, duckdb_result *columns, GbError *error)
{
    size_t count = duckdb_column_count(columns);
    reader->shape = (GbShape){.kind = GB_SHAPE_OBJECT,
                              .members = ARENA_ARRAY(reader->arena, GbShape, count),
                              .member_count = count};

    GbBuffer sql = {.arena = reader->arena};
    buffer_printf(&sql, "FROM read_parquet('%s') SELECT ", reader->path);
    for (size_t i = 1; i <= count; i++)
        buffer_printf(&sql, "cast_to_type(#%zu, $%zu[1]), ", i, i);

    duckdb_prepared_statement statement = NULL;
    bool has_started =
        duckdb_prepare(reader->connection, buffer_string(&sql), &statement) == DuckDBSuccess ||
        refuse(reader, duckdb_prepare_error(statement), error);
    for (size_t i = 0; has_started && i < count; i++)
        bind_column(reader, columns, i, statement);

    if (has_started && duckdb_execute_prepared_streaming(statement, &reader->rows) != DuckDBSuccess)
        has_started = refuse(reader, duckdb_result_error(&reader->rows), error);
    duckdb_destroy_prepare(&statement);
    return has_started;
}

static bool start(GbParquetReader *reader, GbError *error)
{
    if (duckdb_connect(reader->database, &reader->connection) != DuckDBSuccess)
        return error_set(error, GB_ERROR_INTERNAL, "cannot connect to DuckDB");

    const char *sql = arena_printf(
        reader->arena, "SET TimeZone = 'UTC'; FROM read_parquet('%s') LIMIT 0", reader->path);
    duckdb_result columns;
    bool has_started = duckdb_query(reader->connection, sql, &columns) == DuckDBSuccess
                           ? stream_columns(reader, &columns, error)
                           : refuse(reader, duckdb_result_error(&columns), error);
    duckdb_destroy_result(&columns);

    if (has_started)
        file_schema_restore_names(&reader->schema, &reader->shape);
    return has_started;
}

GbParquetReader *parquet_reader_open(GbArena *arena, int descriptor, const GbLimits *limits,
                                     GbError *error)
{
    GbParquetReader *reader = ARENA_NEW(arena, GbParquetReader);
    reader->arena = arena;
    reader->limits = *limits;
    reader->path = arena_printf(arena, "/proc/self/fd/%d", descriptor);
    reader->schema.arena = arena;
    if (file_schema_read(&reader->schema, descriptor, limits->nesting, error) &&
        database_open_for_files(&reader->database, error) && start(reader, error))
        return reader;

    parquet_reader_close(reader);
    return NULL;
}

void parquet_reader_close(GbParquetReader *reader)
{
    if (!reader)
        return;

    duckdb_destroy_data_chunk(&reader->chunk);
    duckdb_destroy_result(&reader->rows);
    duckdb_disconnect(&reader->connection);
    duckdb_close(&reader->database);
}

bool parquet_reader_next(GbParquetReader *reader, GbBuffer *out, GbError *error)
{
    while (!reader->chunk || reader->next_row == duckdb_data_chunk_get_size(reader->chunk)) {
        duckdb_destroy_data_chunk(&reader->chunk);
        reader->chunk = duckdb_fetch_chunk(reader->rows);
        reader->next_row = 0;
        if (!reader->chunk) {
            const char *failure = duckdb_result_error(&reader->rows);
            return !failure || refuse(reader, failure, error);
        }
    }

    size_t limit = out->length + reader->limits.event_bytes;
    buffer_put_u8(out, '{');
    for (size_t i = 0; i < reader->shape.member_count; i++) {
        const GbShape *column = &reader->shape.members[i];
        shape_append_key(out, i, column->name);
        shape_append_value(out, column, duckdb_data_chunk_get_vector(reader->chunk, i),
                           reader->next_row, limit);
    }
    buffer_append_string(out, "}\n");

    reader->next_row++;
    reader->rows_read++;
    return true;
}

double parquet_reader_fraction(const GbParquetReader *reader)
{
    return (double)reader->rows_read / (double)GB_MAX(reader->schema.row_count, 1);
}
