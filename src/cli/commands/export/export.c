/* `gobble export`: one SELECT as the tenant, whose rows go through a format as they arrive. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "catalog/session.h"
#include "cli/commands.h"
#include "cli/commands/export/format.h"
#include "cli/commands/export/target.h"
#include "cli/progress.h"
#include "cli/script.h"
#include "common/json_text.h"
#include "common/limits.h"
#include "common/shutdown.h"

#define WRITE_SIZE (256 * GB_KIB)

static const GbExportFormat *const formats[] = {&ndjson_export, &csv_export, &parquet_export};

static const char *const compressed_endings[] = {"gz", "gzip",   "zst", "zstd", "bz2", "xz",  "lz4",
                                                 "br", "snappy", "zip", "7z",   "tar", "tgz", NULL};
static const char *const foreign_endings[] = {
    "tsv", "tab",   "psv",     "xls",     "xlsx", "ods", "xml", "html",   "yaml",   "yml", "avro",
    "orc", "arrow", "feather", "msgpack", "pq",   "sql", "db",  "sqlite", "duckdb", "pdf", NULL};

typedef struct {
    const GbExportFormat *format;
    GbExport export;
    GbExportTarget target;
    GbSession *session;
    GbProgress progress;
} Run;

static const GbExportFormat *format_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcasecmp(name, formats[i]->name) == 0)
            return formats[i];
    }
    bool is_json = strcasecmp(name, "json") == 0 || strcasecmp(name, "jsonl") == 0;
    return is_json ? &ndjson_export : NULL;
}

static bool is_among(const char *ending, const char *const *endings)
{
    while (*endings && strcasecmp(ending, *endings) != 0)
        endings++;
    return *endings != NULL;
}

/* An ending that promises nothing, such as .log or a date, goes with any format. */
static bool check_ending(const char *ending, const GbExportFormat *format, GbError *error)
{
    if (is_among(ending, compressed_endings)) {
        error_set(error, GB_ERROR_USAGE, "export does not write .%s files", ending);
        return error_hint(error, "Pipe it instead, as in `gobble export DATASET --format csv | "
                                 "gzip > FILE.csv.gz`, or write .parquet, which is compressed.");
    }
    if (is_among(ending, foreign_endings)) {
        error_set(error, GB_ERROR_USAGE, "export does not write .%s files", ending);
        return error_hint(error, "End the name with .ndjson, .csv or .parquet.");
    }
    if (format_named(ending) && format_named(ending) != format)
        return error_set(error, GB_ERROR_USAGE, "--format is %s, but --output ends with .%s",
                         format->name, ending);
    return true;
}

static const GbExportFormat *choose_format(const GbInvocation *invocation, GbError *error)
{
    const char *name = invocation_option(invocation, "format");
    if (name && !format_named(name)) {
        error_fill(error, GB_ERROR_USAGE, "--format is ndjson, csv or parquet, not \"%s\"", name);
        return NULL;
    }

    const char *output = invocation_option(invocation, "output");
    const char *dot = output ? strrchr(output, '.') : NULL;
    const char *ending = dot ? dot + 1 : "";
    const GbExportFormat *format = format_named(name ? name : ending);
    if (!format)
        format = &ndjson_export;
    return check_ending(ending, format, error) ? format : NULL;
}

static bool append_columns(GbBuffer *sql, GbNames columns, GbError *error)
{
    for (size_t i = 0; i < columns.count; i++) {
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(columns.items[earlier], columns.items[i]) == 0)
                return error_set(error, GB_ERROR_USAGE, "--columns has %s twice", columns.items[i]);
        }
        buffer_append_string(sql, i > 0 ? ", " : "");
        buffer_append_quoted(sql, columns.items[i]);
    }
    return true;
}

/* As session_start_request takes it, which allows only one statement. */
static const char *make_request(const GbInvocation *invocation, Run *run, GbError *error)
{
    GbNames columns = invocation_names(invocation, "columns");
    run->export.is_whole_events = columns.count == 0 && run->format->writes_whole_events;

    GbBuffer sql = {.arena = invocation->arena};
    buffer_append_string(&sql, "SELECT ");
    if (columns.count == 0)
        buffer_append_string(&sql, run->export.is_whole_events ? "event_time, raw" : "*");
    if (!append_columns(&sql, columns, error))
        return NULL;
    buffer_append_string(&sql, " FROM ");
    buffer_append_quoted(&sql, invocation->operands.items[0]);

    const char *where = invocation_option(invocation, "where");
    if (where)
        buffer_printf(&sql, " WHERE (%s\n)", where);
    if (invocation_option(invocation, "sorted"))
        buffer_append_string(&sql, " ORDER BY event_time, event_id");

    const char *as_of = invocation_option(invocation, "as-of");
    GbBuffer request = {.arena = invocation->arena};
    buffer_append_string(&request, "{\"query\":");
    json_append_string(&request, buffer_bytes(&sql));
    buffer_append_string(&request, ",\"as_of\":");
    json_append_string(&request, bytes_of(as_of ? as_of : ""));
    buffer_put_u8(&request, '}');
    return buffer_string(&request);
}

/* The formats read values from their text, so no setting of the login may change that. */
static bool fix_settings(GbSession *session, GbError *error)
{
    const char *settings =
        "SET timezone = 'UTC'; SET datestyle = 'ISO'; SET extra_float_digits = 1";
    GbStep step = {.kind = GB_STEP_WAITING};
    bool succeeded = session_start_script(session, settings, error);
    while (succeeded && step.kind != GB_STEP_ALL_DONE)
        succeeded = session_next(session, true, &step, error);
    return succeeded;
}

static void begin_format(Run *run, const GbStep *step)
{
    GbExport *export = &run->export;
    GbSqlType *types = ARENA_ARRAY(export->arena, GbSqlType, step->column_count);
    for (size_t i = 0; i < step->column_count; i++)
        types[i] = session_column_type(run->session, i);

    export->column_count = step->column_count;
    export->headings = step->headings;
    export->types = types;
    if (run->format->begin)
        run->format->begin(export);
}

static bool write_pending(Run *run, GbError *error)
{
    GbBytes pending = buffer_bytes(&run->export.pending);
    run->export.written += pending.length;
    run->export.pending.length = 0;
    return target_write(&run->target, pending, error);
}

static bool write_rows(Run *run, GbStep step, GbError *error)
{
    const GbExportFormat *format = run->format;
    for (uint64_t count = 0; step.kind == GB_STEP_ROW; count++) {
        progress_update(&run->progress, count, -1);
        if (!format->add_row(&run->export, step.cells, error) ||
            (run->export.pending.length >= WRITE_SIZE && !write_pending(run, error)) ||
            !session_next(run->session, true, &step, error))
            return false;
    }
    return (!format->finish || format->finish(&run->export, error)) && write_pending(run, error);
}

static bool run_query(Run *run, const char *request, GbError *error)
{
    /* Ctrl-C cancels the query on the server, and a reader such as `head` may leave early. */
    shutdown_watch_signals();
    signal(SIGPIPE, SIG_DFL);
    session_watch(run->session, shutdown_descriptor(), POLLIN);

    GbStep first;
    if (!fix_settings(run->session, error) ||
        !session_start_request(run->session, bytes_of(request), error) ||
        !session_next(run->session, true, &first, error))
        return false;

    begin_format(run, &first);
    bool written = write_rows(run, first, error);
    if (run->format->close)
        run->format->close(&run->export);
    return written;
}

static bool export_to_target(Run *run, const char *login, const char *request, GbError *error)
{
    bool is_terminal = isatty(fileno(run->target.file));
    if (is_terminal && run->format->is_binary)
        return error_set(error, GB_ERROR_USAGE, "Parquet needs --output, or a pipe");

    run->session = session_open(login, true, error);
    run->progress = progress_start("Exporting", "events");
    run->progress.on_terminal &= !is_terminal;
    bool exported = run->session && run_query(run, request, error);
    progress_clear(&run->progress);
    session_close(run->session);
    return exported;
}

static bool run_export(const GbInvocation *invocation, GbError *error)
{
    GbArena *arena = invocation->arena;
    Run run = {
        .format = choose_format(invocation, error),
        .export = {.arena = arena, .pending.arena = arena},
    };
    const char *request = run.format ? make_request(invocation, &run, error) : NULL;
    if (!request)
        return false;

    const char *login = instance_tenant_login(invocation->instance, invocation->tenant, error);
    if (!login || !target_open(arena, invocation_option(invocation, "output"), &run.target, error))
        return false;
    return target_close(&run.target, export_to_target(&run, login, request, error), error) ||
           script_suggest_dataset(invocation, login, error);
}

static const GbOption options[] = {
    {"where", "SQL", "A condition on the dataset's columns"},
    {"columns", "NAMES", "With commas (default: whole events in NDJSON, else every column)"},
    {"as-of", "WHEN", "A time or a tag, instead of the present"},
    {"sorted", NULL, "In the order of event_time, instead of whichever is fastest"},
    {"output", "FILE", "Instead of standard output; it appears once it is whole"},
    {"format", "FORMAT", "ndjson, csv or parquet (default: the file's ending, or ndjson)"},
    {0},
};

const GbCommand export_command = {
    .name = "export",
    .summary = "Write a dataset's events as NDJSON, CSV or Parquet",
    .operands = "DATASET",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .example = "gobble export logs --where 'status_code >= 500' --output errors.parquet",
    .run = run_export,
};
