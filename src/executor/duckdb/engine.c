#include "executor/duckdb/engine.h"

#include <pthread.h>
#include <sched.h>

#include "common/clock.h"
#include "common/quantity.h"
#include "executor/duckdb/database.h"
#include "executor/duckdb/statement.h"
#include "executor/duckdb/table_function.h"

struct GbEngine {
    duckdb_database database;
};

/* DuckDB limits memory only for a whole database, so a session under a quota has one of its own. */
struct GbEngineSession {
    const GbEngine *shared;
    GbEngine own;
    uint64_t quota;       /* that `own` was opened for; 0 while it is closed */
    pthread_mutex_t lock; /* against an interrupt while the connection is replaced */
    duckdb_connection connection;
};

static bool connect_to(const GbEngine *engine, duckdb_connection *connection, GbError *error)
{
    return duckdb_connect(engine->database, connection) == DuckDBSuccess ||
           error_set(error, GB_ERROR_UNAVAILABLE, "cannot connect to DuckDB");
}

static bool prepare_database(const GbEngine *engine, GbError *error)
{
    duckdb_connection connection = NULL;
    bool prepared =
        connect_to(engine, &connection, error) && table_function_register(connection, error);
    if (prepared &&
        duckdb_query(connection, "SET lock_configuration = true", NULL) != DuckDBSuccess)
        prepared = error_set(error, GB_ERROR_INTERNAL, "cannot lock DuckDB's configuration");
    duckdb_disconnect(&connection);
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
    if (!prepare_database(engine, error)) {
        engine_close(engine);
        return NULL;
    }
    return engine;
}

void engine_close(GbEngine *engine)
{
    duckdb_close(&engine->database);
}

GbEngineSession *engine_session_create(GbArena *arena, GbEngine *engine)
{
    GbEngineSession *session = ARENA_NEW(arena, GbEngineSession);
    *session = (GbEngineSession){.shared = engine, .lock = PTHREAD_MUTEX_INITIALIZER};
    return session;
}

void engine_disconnect(GbEngineSession *session)
{
    duckdb_disconnect(&session->connection);
    engine_close(&session->own);
}

void engine_interrupt(GbEngineSession *session)
{
    pthread_mutex_lock(&session->lock);
    if (session->connection)
        duckdb_interrupt(session->connection);
    pthread_mutex_unlock(&session->lock);
}

/* Under a quota nothing spills, as the disk is shared too. */
static bool follow_quota(GbEngineSession *session, const GbJob *job, GbError *error)
{
    uint64_t quota = job->task->max_memory;
    if (quota == session->quota && session->connection)
        return true;

    GbEngine *own = quota ? engine_open(job->arena, job->threads, quota, "", error) : NULL;
    if (quota && !own)
        return false;

    pthread_mutex_lock(&session->lock);
    engine_disconnect(session);
    session->own = own ? *own : (GbEngine){0};
    session->quota = quota;
    bool connected = connect_to(own ? own : session->shared, &session->connection, error);
    pthread_mutex_unlock(&session->lock);
    return connected;
}

static void name_the_quota(const GbJob *job, GbError *error)
{
    error_fill(error, GB_ERROR_QUOTA,
               "the query has reached the tenant's quota query_memory, of %s",
               quantity_format_size(job->arena, job->task->max_memory));
    error_fill_hint(error, "Narrow it, or have it make fewer groups.");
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
        written = output_write(output, arena, chunk_from_duckdb(arena, plan, chunk), 0, error);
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
    if (!follow_quota(session, job, error))
        return false;

    const char *sql = job->partials
                          ? statement_of_merge(job->arena, job->plan, &job->partials->split)
                          : statement_of_plan(job->arena, job->plan);
    table_function_offer(job, scan);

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
    if (!succeeded && session->quota && error->kind == GB_ERROR_OUT_OF_MEMORY)
        name_the_quota(job, error);
    return succeeded;
}
