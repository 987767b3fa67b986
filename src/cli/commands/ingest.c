#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "catalog/keys.h"
#include "catalog/search.h"
#include "cli/commands.h"
#include "cli/ingest_report.h"
#include "common/shutdown.h"
#include "ingest/files/follow.h"
#include "instance/secrets.h"

typedef struct {
    const char *path;
    const GbFileSettings *settings;
    bool is_followed;
    pthread_t thread;

    uint64_t accepted;
    uint64_t rejected;
    GbError error; /* of kind GB_OK unless it failed */
} Input;

typedef GB_ARRAY(Input) Inputs;

static bool load_input(Input *input)
{
    GbArena *arena = arena_create();
    GbIngestReport report;
    GbFileLoad *load =
        ingest_report_start(&report, arena, input->path, input->settings, input->is_followed);

    GbError error;
    bool was_loaded = input->is_followed ? follow_file(load, input->path, &error)
                                         : file_load_path(load, input->path, &error);
    if (!was_loaded)
        input->error = error;

    ingest_report_finish(&report);
    input->accepted = report.summary.accepted;
    input->rejected = report.summary.rejected;
    arena_destroy(arena);
    return was_loaded;
}

/* A failure stops the others too, so that it does not go unnoticed. */
static void *follow_input(void *input)
{
    if (!load_input(input))
        raise(SIGTERM);
    return NULL;
}

static void follow_inputs(Inputs *inputs)
{
    shutdown_watch_signals();

    size_t started = 0;
    for (; started < inputs->count; started++) {
        Input *input = &inputs->items[started];
        if (pthread_create(&input->thread, NULL, follow_input, input) != 0) {
            error_fill(&input->error, GB_ERROR_LIMIT, "cannot start a thread for %s", input->path);
            raise(SIGTERM);
            break;
        }
    }

    for (size_t i = 0; i < started; i++)
        pthread_join(inputs->items[i].thread, NULL);
}

static void load_inputs(Inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        if (!load_input(&inputs->items[i]))
            return;
    }
}

/* A mistyped name should not leave half of the files loaded. */
static bool check_input(const Input *input, GbError *error)
{
    if (strcmp(input->path, "-") != 0)
        return access(input->path, R_OK) == 0 ||
               error_from_errno(error, "cannot open %s", input->path);
    if (!input->is_followed)
        return true;

    error_set(error, GB_ERROR_USAGE, "--follow needs the name of a file");
    return error_hint(error, "Standard input is read as it comes without it.");
}

static bool list_inputs(const GbInvocation *invocation, const GbFileSettings *settings,
                        Inputs *inputs, GbError *error)
{
    size_t file_count = invocation->operands.count - 1;
    for (size_t i = 0; i < GB_MAX(file_count, 1); i++) {
        Input input = {
            .path = file_count > 0 ? invocation->operands.items[i + 1] : "-",
            .settings = settings,
            .is_followed = invocation_option(invocation, "follow"),
        };
        if (!check_input(&input, error))
            return false;
        ARRAY_PUSH(invocation->arena, inputs, input);
    }
    return true;
}

/* A dataset is often named after a folder of logs, or after the program that writes them. */
static bool is_data_file(const char *name)
{
    struct stat status;
    if (stat(name, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    return strpbrk(name, "./") || !(status.st_mode & S_IXUSR);
}

/* With the dataset left out, the first file would give its name to a new one. */
static bool check_dataset(const GbInvocation *invocation, GbError *error)
{
    const char *name = invocation->operands.items[0];
    if (!is_data_file(name))
        return true;

    const char *login = instance_tenant_login(invocation->instance, invocation->tenant, error);
    if (!login)
        return false;

    GbResult datasets;
    GbCatalog *catalog = catalog_open(login, "gobble ingest");
    bool was_listed = catalog_search_names(catalog, invocation->arena, NULL, &datasets, error);
    catalog_close(catalog);
    if (!was_listed)
        return false;

    for (size_t row = 0; row < datasets.row_count; row++) {
        if (strcmp(result_string(&datasets, row, 0), name) == 0)
            return true;
    }

    error_set(error, GB_ERROR_USAGE, "\"%s\" is a file, and no dataset has that name", name);
    return error_hint(error, "Name the dataset first, as in `gobble ingest logs FILE`. For a new "
                             "dataset with a file's name, call gobble.create_dataset first.");
}

/* Does the gateway's work, so it takes the gateway's login and the tenant's key. */
static bool connect_target(const GbInvocation *invocation, GbFileTarget *target, GbError *error)
{
    const char *login = instance_role_login(invocation->instance, GB_ROLE_GATEWAY, error);
    login = instance_login_for(invocation->instance, login, invocation->tenant);
    const char *key = login ? secrets_key(invocation->instance, invocation->tenant, error) : NULL;
    if (!key)
        return false;

    GbCatalog *catalog = catalog_open(login, "gobble ingest");
    GbCaller caller;
    bool is_known = catalog_authenticate(catalog, key, &caller, error);
    catalog_close(catalog);
    if (!is_known)
        return false;

    *target = (GbFileTarget){
        .writer = writer_create(login),
        .catalog = login,
        .tenant_id = caller.tenant_id,
        .dataset = invocation->operands.items[0],
        .waits_for_ever = invocation_option(invocation, "follow"),
    };
    return true;
}

static bool conclude(const Inputs *inputs, const char *dataset, GbError *error)
{
    uint64_t accepted = 0;
    uint64_t rejected = 0;
    const GbError *failure = NULL;
    for (size_t i = 0; i < inputs->count; i++) {
        const Input *input = &inputs->items[i];
        accepted += input->accepted;
        rejected += input->rejected;
        if (!failure && input->error.kind != GB_OK)
            failure = &input->error;
    }

    if (accepted > 0 || !failure)
        printf("Stored %" PRIu64 " event%s in %s.\n", accepted, accepted == 1 ? "" : "s", dataset);
    fflush(stdout);

    if (failure) {
        *error = *failure;
        return false;
    }
    if (rejected == 0)
        return true;

    error_set(error, GB_ERROR_INVALID, "%" PRIu64 " event%s rejected", rejected,
              rejected == 1 ? " was" : "s were");
    if (accepted == 0)
        error_hint(error, "If the format was mistaken, name it, as in --input-format text.");
    return false;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    GbFileSettings settings = {
        .hints.format = invocation_option(invocation, "input-format"),
        .hints.encoding = invocation_option(invocation, "encoding"),
        .hints.decimal_mark = invocation_option(invocation, "decimal-mark"),
        .parsing.limits = settings_limits(&invocation->instance->settings),
        .parsing.time_field = invocation_option(invocation, "time-field"),
        .parsing.time_format = invocation_option(invocation, "time-format"),
        .parsing.time_zone = invocation_option(invocation, "time-zone"),
        .parsing.year = invocation_option(invocation, "year"),
        .wrapping = {.key = invocation_option(invocation, "records"), .is_guessed = true},
        .starts_over = invocation_option(invocation, "again"),
    };
    Inputs inputs = {0};
    if (!file_hints_check(&settings.hints, error) ||
        !parse_options_check(&settings.parsing, error) ||
        !list_inputs(invocation, &settings, &inputs, error) || !check_dataset(invocation, error) ||
        !connect_target(invocation, &settings.target, error))
        return false;

    if (invocation_option(invocation, "follow"))
        follow_inputs(&inputs);
    else
        load_inputs(&inputs);

    writer_destroy(settings.target.writer);
    return conclude(&inputs, settings.target.dataset, error);
}

const GbCommand ingest_command = {
    .name = "ingest",
    .summary = "Load events from files or standard input, plain, gzip or zstd",
    .operands = "DATASET [FILE...]",
    .min_operands = 1,
    .max_operands = GB_ANY_NUMBER,
    .options =
        (const GbOption[]){
            {"input-format", "NAME",
             "json, ndjson, logfmt, text, csv, tsv, parquet or otlp (default: found)"},
            {"time-field", "NAME", "The field with the time, such as meta.at (default: found)"},
            {"time-format", "FORMAT", "How the time is written, as for strptime, with %f"},
            {"time-zone", "ZONE", "Of times that name none, such as Europe/Paris (default: UTC)"},
            {"year", "YEAR", "Of times that name none, as in syslog (default: the latest past)"},
            {"records", "KEY", "The key of the JSON array that holds the events (default: found)"},
            {"encoding", "NAME", "For text with no byte-order mark (default: UTF-8)"},
            {"decimal-mark", "MARK", "point or comma, for a table's numbers (default: found)"},
            {"follow", NULL, "Keep reading as the files grow and rotate, until stopped"},
            {"again", NULL, "Load each file from its start, even if it was loaded before"},
            {0},
        },
    .settings = GB_FOR_INGEST,
    .example = "gobble ingest logs app.ndjson older.ndjson.gz",
    .run = run,
};
