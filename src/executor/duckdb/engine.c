#include "executor/duckdb/engine.h"

#include <sched.h>

#include "common/clock.h"
#include "executor/duckdb/database.h"
#include "executor/duckdb/statement.h"
#include "executor/duckdb/table_function.h"

struct GbEngine {
    duckdb_database database;
};

struct GbEngineSession {
    duckdb_connection connection;
};

static bool prepare_database(GbArena *arena, GbEngine *engine, GbError *error)
{
    GbEngineSession *session = engine_connect(arena, engine, error);
    if (!session)
        return false;

    bool prepared = table_function_register(session->connection, error);
    if (prepared &&
        duckdb_query(session->connection, "SET lock_configuration = true", NULL) != DuckDBSuccess)
        prepared = error_set(error, GB_ERROR_INTERNAL, "cannot lock DuckDB's configuration");
    engine_disconnect(session);
    return prepared;
}

GbEngine *engine_open(GbArena *arena, size_t threads, uint64_t memory_bytes,
                      const char *spill_folder, GbError *error)
{
    GbEngine *engine = ARENA_NEW(arena, GbEngine);
    const GbDatabaseSetting settings[] = {
        {"threads", arena_printf(arena, "%zu", threads)},
        {"memory_limit", arena_printf(arena, "%lluB", (unsigned long long)memory_bytes)},
        {"temp_directory", spill_folder},
        {"preserve_insertion_order", "false"},
        {"enable_external_access", "false"},
    };
    if (!database_open(settings, COUNT_OF(settings), &engine->database, error))
        return NULL;
    if (!prepare_database(arena, engine, error)) {
        engine_close(engine);
        return NULL;
    }
    return engine;
}

void engine_close(GbEngine *engine)
{
    duckdb_close(&engine->database);
}

GbEngineSession *engine_connect(GbArena *arena, GbEngine *engine, GbError *error)
{
    GbEngineSession *session = ARENA_NEW(arena, GbEngineSession);
    if (duckdb_connect(engine->database, &session->connection) != DuckDBSuccess) {
        error_set(error, GB_ERROR_UNAVAILABLE, "cannot connect to DuckDB");
        return NULL;
    }
    return session;
}

void engine_disconnect(GbEngineSession *session)
{
    duckdb_disconnect(&session->connection);
}

void engine_interrupt(GbEngineSession *session)
{
    duckdb_interrupt(session->connection);
}

static bool report_failure(const char *message, GbError *error)
{
    if (strstr(message, GB_SUM_OVERFLOW))
        return error_set(error, GB_ERROR_OUT_OF_RANGE, GB_SUM_OVERFLOW);
    if (!strstr(message, "Out of Memory"))
        return error_set(error, GB_ERROR_INTERNAL, "DuckDB failed: %s", message);

    error_set(error, GB_ERROR_OUT_OF_MEMORY, "the query needs more memory than the worker has");
    return error_hint(error, "Narrow it, or give the worker more memory.");
}

/* Works on the statement until its first rows are ready. DuckDB's own loop would spin meanwhile. */
static bool await_rows(duckdb_pending_result pending, GbError *error)
{
    int64_t idle_since = clock_monotonic();
    for (;;) {
        duckdb_pending_state state = duckdb_pending_execute_task(pending);
        if (state == DUCKDB_PENDING_ERROR)
            return report_failure(duckdb_pending_error(pending), error);
        if (state == DUCKDB_PENDING_RESULT_READY)
            return true;

        if (state == DUCKDB_PENDING_RESULT_NOT_READY)
            idle_since = clock_monotonic();
        else if (clock_monotonic() - idle_since < GB_MILLISECOND)
            sched_yield();
        else
            clock_sleep(GB_MILLISECOND / 10);
    }
}

static GbVector vector_from_duckdb(GbArena *arena, duckdb_vector column, GbType type, size_t count)
{
    GbVector vector = {.entry_count = count, .integers = duckdb_vector_get_data(column)};
    uint64_t *validity = duckdb_vector_get_validity(column);
    bool *nulls = ARENA_ARRAY(arena, bool, count);
    for (size_t i = 0; validity && i < count; i++)
        nulls[i] = !duckdb_validity_row_is_valid(validity, i);
    vector.nulls = nulls;

    if (type == GB_TYPE_TEXT || type == GB_TYPE_JSON) {
        duckdb_string_t *strings = duckdb_vector_get_data(column);
        GbBytes *texts = ARENA_ARRAY(arena, GbBytes, count);
        for (size_t i = 0; i < count; i++) {
            if (!nulls[i])
                texts[i] =
                    (GbBytes){duckdb_string_t_data(&strings[i]), strings[i].value.inlined.length};
        }
        vector.texts = texts;
    }
    return vector;
}

static GbChunk chunk_from_duckdb(GbArena *arena, const GbPlan *plan, duckdb_data_chunk chunk)
{
    size_t count = duckdb_data_chunk_get_size(chunk);
    GbVector *columns = ARENA_ARRAY(arena, GbVector, plan->results.count);
    for (size_t i = 0; i < plan->results.count; i++) {
        columns[i] = vector_from_duckdb(arena, duckdb_data_chunk_get_vector(chunk, i),
                                        plan->results.items[i].type, count);
    }
    return (GbChunk){count, columns};
}

static bool drain(duckdb_result *result, const GbPlan *plan, GbOutput *output, GbError *error)
{
    GbArena *arena = arena_create();
    bool written = true;
    while (written && !output_is_complete(output)) {
        duckdb_data_chunk chunk = duckdb_fetch_chunk(*result);
        if (!chunk)
            break;

        arena_reset(arena);
        written = output_write(output, arena, chunk_from_duckdb(arena, plan, chunk), error);
        duckdb_destroy_data_chunk(&chunk);
    }
    arena_destroy(arena);

    const char *failure = duckdb_result_error(result);
    return written && (!failure || report_failure(failure, error));
}

static bool run_pending(duckdb_pending_result pending, const GbPlan *plan, GbOutput *output,
                        GbError *error)
{
    if (!await_rows(pending, error))
        return false;

    duckdb_result result;
    bool succeeded = duckdb_execute_pending(pending, &result) == DuckDBSuccess
                         ? drain(&result, plan, output, error)
                         : report_failure(duckdb_result_error(&result), error);
    duckdb_destroy_result(&result);
    return succeeded;
}

bool engine_run(GbEngineSession *session, const GbJob *job, GbScan *scan, GbOutput *output,
                GbError *error)
{
    const char *sql = statement_of_plan(job->arena, job->plan);
    table_function_offer(job->plan, scan);

    duckdb_prepared_statement statement = NULL;
    duckdb_pending_result pending = NULL;
    bool succeeded = false;
    if (duckdb_prepare(session->connection, sql, &statement) != DuckDBSuccess)
        report_failure(duckdb_prepare_error(statement), error);
    else if (duckdb_pending_prepared_streaming(statement, &pending) != DuckDBSuccess)
        report_failure(duckdb_pending_error(pending), error);
    else
        succeeded = run_pending(pending, job->plan, output, error);

    duckdb_destroy_pending(&pending);
    duckdb_destroy_prepare(&statement);

    /* A statement given up half-way keeps its threads and memory until the next one starts. */
    if (!succeeded || job->plan->having)
        duckdb_query(session->connection, "SELECT 1", NULL);
    return succeeded;
}
