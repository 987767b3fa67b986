#include "executor/duckdb/database.h"

bool database_open(const GbDatabaseSetting *settings, size_t count, duckdb_database *database,
                   GbError *error)
{
    duckdb_config config = NULL;
    duckdb_create_config(&config);
    duckdb_set_config(config, "autoinstall_known_extensions", "false");
    duckdb_set_config(config, "autoload_known_extensions", "false");
    for (size_t i = 0; i < count; i++)
        duckdb_set_config(config, settings[i].name, settings[i].value);

    char *message = NULL;
    duckdb_state state = duckdb_open_ext(NULL, database, config, &message);
    duckdb_destroy_config(&config);
    if (state == DuckDBSuccess)
        return true;

    error_set(error, GB_ERROR_INTERNAL, "cannot start DuckDB: %s", message);
    duckdb_free(message);
    return false;
}

bool database_open_for_files(duckdb_database *database, GbError *error)
{
    static const GbDatabaseSetting settings[] = {
        {"threads", "1"},
        {"memory_limit", "512MiB"},
        {"temp_directory", ""},
        /* Files are named by their descriptors, so one name is many files in turn. */
        {"enable_external_file_cache", "false"},
    };
    return database_open(settings, COUNT_OF(settings), database, error);
}

bool database_is_null(duckdb_vector vector, idx_t row)
{
    return !duckdb_validity_row_is_valid(duckdb_vector_get_validity(vector), row);
}

GbBytes database_bytes(duckdb_vector vector, idx_t row)
{
    if (database_is_null(vector, row))
        return bytes_of("");

    duckdb_string_t *string = (duckdb_string_t *)duckdb_vector_get_data(vector) + row;
    return (GbBytes){duckdb_string_t_data(string), string->value.inlined.length};
}
