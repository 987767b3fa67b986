#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "catalog/tenants.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "common/clock.h"
#include "common/random.h"
#include "ingest/decompress.h"
#include "ingest/encoding.h"
#include "ingest/load.h"
#include "instance/secrets.h"

#define CHUNK_BYTES (4 * GB_MIB)

/* Long enough for the catalog to restart, or for the keeper to make room in the hot tail. */
#define COMMIT_PATIENCE GB_MINUTE
#define RETRY_INTERVAL (500 * GB_MILLISECOND)

enum {
    MAX_WRITER_WARNINGS = 20,
    KEY_BYTES = 16,
};

typedef struct {
    const GbInvocation *invocation;
    GbLoadOptions options;
    GbWriter *writer;
    int64_t tenant_id;
    GbInternTable writer_warnings; /* distinct, as every chunk may bring the same */
    uint64_t accepted;
    uint64_t rejected;

    /* The file under way. */
    int descriptor;
    off_t size; /* 0 if unknown */
    GbLoadSummary summary;
    GbProgress progress;
} Ingest;

static GbBytes keep_warnings(void *context, GbArena *arena, const char *const *warnings,
                             size_t warning_count)
{
    (void)arena;
    GbInternTable *kept = context;
    for (size_t i = 0; i < warning_count && kept->strings.count < MAX_WRITER_WARNINGS; i++)
        intern_add(kept, bytes_of(warnings[i]));
    return bytes_of("{}");
}

static bool commit_chunk(void *context, const GbLoadedChunk *chunk, GbError *error)
{
    Ingest *ingest = context;

    /* The key makes it safe to repeat a commit whose outcome is unknown. */
    GbWriteRequest request = {
        .tenant_id = ingest->tenant_id,
        .dataset = ingest->invocation->operands.items[0],
        .ingest_time = chunk->ingest_time,
        .batches = chunk->batches.items,
        .batch_count = chunk->batches.count,
        .idempotency_key = random_secret(chunk->arena, KEY_BYTES),
        .make_reply = keep_warnings,
        .reply_context = &ingest->writer_warnings,
    };

    GbBytes reply;
    int64_t deadline = clock_monotonic() + COMMIT_PATIENCE;
    bool was_stored = writer_commit(ingest->writer, chunk->arena, &request, &reply, error);
    while (!was_stored && error->kind == GB_ERROR_UNAVAILABLE && clock_monotonic() < deadline) {
        clock_sleep(RETRY_INTERVAL);
        was_stored = writer_commit(ingest->writer, chunk->arena, &request, &reply, error);
    }
    arena_destroy(chunk->arena);

    double done = (double)lseek(ingest->descriptor, 0, SEEK_CUR);
    progress_update(&ingest->progress, ingest->summary.accepted,
                    ingest->size > 0 ? GB_MIN(done / (double)ingest->size, 1) : -1);
    return was_stored;
}

static void print_summary(const GbLoadSummary *summary, const char *name)
{
    for (size_t i = 0; i < summary->rejections.count; i++) {
        const GbRejection *rejection = &summary->rejections.items[i];
        fprintf(stderr, "%s: line %" PRIu64 ": rejected: %s\n", name, rejection->line,
                rejection->reason);
    }
    if (summary->rejected > summary->rejections.count)
        fprintf(stderr, "%s: %" PRIu64 " more were rejected\n", name,
                summary->rejected - summary->rejections.count);

    for (GbWarning kind = 0; kind < GB_WARNING_COUNT; kind++) {
        const char *warning = load_summary_warning(summary->arena, summary, kind);
        if (warning)
            fprintf(stderr, "%s: warning: %s\n", name, warning);
    }

    if (summary->warnings[GB_WARNING_NO_TIME].count > 0)
        fprintf(stderr, "%s: --time-field names the field that holds the time\n", name);
    if (summary->warnings[GB_WARNING_UNREADABLE_TIME].count > 0)
        fprintf(stderr, "%s: --time-format says how the time is written\n", name);
}

static bool choose_format(Ingest *ingest, GbArena *arena, GbSource *source, GbError *error)
{
    GbLoadOptions *options = &ingest->options;
    if (!invocation_option(ingest->invocation, "input-format"))
        options->format = input_format_detect(arena, source, &options->parsing, error);
    return options->format;
}

static bool load_descriptor(Ingest *ingest, int descriptor, const char *name, GbError *error)
{
    GbArena *arena = arena_create();
    struct stat status;
    ingest->descriptor = descriptor;
    ingest->size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
    ingest->summary = (GbLoadSummary){.arena = arena};
    ingest->progress = progress_start(arena_printf(arena, "Loading %s", name), "events");

    const char *encoding = invocation_option(ingest->invocation, "encoding");
    GbSource *source = source_from_descriptor(arena, descriptor);
    bool was_loaded = decompress_source(arena, &source, NULL, error) &&
                      encoding_decode_source(arena, &source, encoding, error) &&
                      choose_format(ingest, arena, source, error) &&
                      load_source(source, &ingest->options, &ingest->summary, error);
    source_close(source);

    progress_clear(&ingest->progress);
    print_summary(&ingest->summary, name);
    ingest->accepted += ingest->summary.accepted;
    ingest->rejected += ingest->summary.rejected;
    arena_destroy(arena);
    return was_loaded || error_context(error, "%s", name);
}

static bool load_file(Ingest *ingest, const char *path, GbError *error)
{
    if (strcmp(path, "-") == 0)
        return load_descriptor(ingest, STDIN_FILENO, "standard input", error);

    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_from_errno(error, "cannot open %s", path);

    bool was_loaded = load_descriptor(ingest, descriptor, path, error);
    close(descriptor);
    return was_loaded;
}

static bool load_files(Ingest *ingest, GbError *error)
{
    const GbInvocation *invocation = ingest->invocation;
    if (invocation->operands.count == 1)
        return load_file(ingest, "-", error);

    for (size_t i = 1; i < invocation->operands.count; i++) {
        if (!load_file(ingest, invocation->operands.items[i], error))
            return false;
    }
    return true;
}

/* A mistyped name should not leave half of the files loaded. */
static bool check_files(const GbInvocation *invocation, GbError *error)
{
    for (size_t i = 1; i < invocation->operands.count; i++) {
        const char *path = invocation->operands.items[i];
        if (strcmp(path, "-") != 0 && access(path, R_OK) != 0)
            return error_from_errno(error, "cannot open %s", path);
    }
    return true;
}

/* Does the gateway's work, so it takes the gateway's login and the tenant's key. */
static bool connect_writer(Ingest *ingest, GbError *error)
{
    const GbInvocation *invocation = ingest->invocation;
    const char *login = instance_role_login(invocation->instance, GB_ROLE_GATEWAY, error);
    const char *key = login ? secrets_key(invocation->instance, invocation->tenant, error) : NULL;
    if (!key)
        return false;

    GbCatalog *catalog = catalog_open(login, "gobble ingest");
    GbCaller caller;
    bool is_known = catalog_authenticate(catalog, invocation->arena, bytes_of(key), &caller, error);
    catalog_close(catalog);
    if (!is_known)
        return false;

    ingest->tenant_id = caller.tenant_id;
    ingest->writer = writer_create(login);
    return true;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    Ingest ingest = {.invocation = invocation, .writer_warnings.arena = invocation->arena};
    ingest.options = (GbLoadOptions){
        .format = input_format_find(invocation_option(invocation, "input-format"), error),
        .parsing.limits = settings_limits(&invocation->instance->settings),
        .parsing.time_field = invocation_option(invocation, "time-field"),
        .parsing.time_format = invocation_option(invocation, "time-format"),
        .parsing.time_zone = invocation_option(invocation, "time-zone"),
        .parsing.year = invocation_option(invocation, "year"),
        .wrapping = {.key = invocation_option(invocation, "records"), .is_guessed = true},
        .chunk_bytes = CHUNK_BYTES,
        .growth_limit = SIZE_MAX,
        .take = commit_chunk,
        .context = &ingest,
    };
    if (!ingest.options.format || !parse_options_check(&ingest.options.parsing, error) ||
        !check_files(invocation, error) || !connect_writer(&ingest, error))
        return false;

    bool was_loaded = load_files(&ingest, error);
    writer_destroy(ingest.writer);

    for (size_t i = 0; i < ingest.writer_warnings.strings.count; i++)
        fprintf(stderr, "warning: %s\n", ingest.writer_warnings.strings.items[i].data);
    printf("Stored %" PRIu64 " event%s in %s.\n", ingest.accepted, ingest.accepted == 1 ? "" : "s",
           invocation->operands.items[0]);
    fflush(stdout);

    if (was_loaded && ingest.rejected > 0)
        return error_set(error, GB_ERROR_INVALID, "%" PRIu64 " event%s rejected", ingest.rejected,
                         ingest.rejected == 1 ? " was" : "s were");
    return was_loaded;
}

const GbCommand ingest_command = {
    .name = "ingest",
    .summary = "Load events from files or standard input, plain, gzip or zstd",
    .operands = "DATASET [FILE...]",
    .min_operands = 1,
    .max_operands = GB_ANY_NUMBER,
    .options =
        (const GbOption[]){
            {"time-field", "NAME", "The field with the time, such as meta.at (default: found)"},
            {"time-format", "FORMAT", "How the time is written, as for strptime, with %f"},
            {"time-zone", "ZONE", "Of times that name none, such as Europe/Paris (default: UTC)"},
            {"year", "YEAR", "Of times that name none, as in syslog (default: the latest past)"},
            {"input-format", "NAME", "json, ndjson, logfmt or text (default: detected)"},
            {"records", "KEY", "The key of the JSON array that holds the events (default: found)"},
            {"encoding", "NAME", "For text with no byte-order mark (default: UTF-8)"},
            {0},
        },
    .settings = GB_FOR_INGEST,
    .example = "gobble ingest logs app.ndjson older.ndjson.gz",
    .run = run,
};
