#include "ingest/files/file_writer.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

#include "common/clock.h"
#include "common/random.h"
#include "common/shutdown.h"

/* Long enough for the catalog to restart, or for the keeper to make room in the hot tail. */
#define PATIENCE GB_MINUTE
#define RETRY_INTERVAL (500 * GB_MILLISECOND)

enum {
    MAX_WARNINGS = 20,
    KEY_BYTES = 16,
};

typedef struct {
    GbFileWriter *writer;
    GbArena *arena;
    GbFilePosition target;
    int64_t found_stamp;
} Move;

/* The file itself may be a link that rotation points elsewhere, so only its folder is resolved. */
static const char *absolute_path(GbArena *arena, const char *path, GbError *error)
{
    char folder[PATH_MAX];
    if (realpath(dirname(arena_strdup(arena, path)), folder))
        return arena_printf(arena, "%s/%s", folder, basename(arena_strdup(arena, path)));

    error_from_errno(error, "cannot find the folder");
    return NULL;
}

bool file_writer_resume(GbFileWriter *writer, GbArena *arena, const char *path, GbError *error)
{
    const GbFileTarget *target = writer->target;
    writer->path = absolute_path(arena, path, error);
    if (!writer->path)
        return false;

    GbCatalog *catalog = catalog_open(target->catalog, "gobble ingest");
    bool was_read = catalog_read_file_position(catalog, arena, target->tenant_id, target->dataset,
                                               writer->path, &writer->position, error);
    catalog_close(catalog);
    return was_read;
}

static GbBytes keep_warnings(void *context, GbArena *arena, const char *const *warnings,
                             size_t warning_count)
{
    (void)arena;
    GbInternTable *kept = context;
    for (size_t i = 0; i < warning_count && kept->strings.count < MAX_WARNINGS; i++)
        intern_add(kept, bytes_of(warnings[i]));
    return bytes_of("{}");
}

static bool move_position(void *context, GbCatalog *catalog, int64_t dataset_id, bool *has_moved,
                          GbError *error)
{
    Move *move = context;
    const GbFileWriter *writer = move->writer;
    move->found_stamp = writer->position.stamp;
    if (!catalog_move_file_position(catalog, move->arena, dataset_id, writer->path, &move->target,
                                    &move->found_stamp, error))
        return false;

    *has_moved = move->found_stamp == writer->position.stamp;
    return true;
}

static bool commit_patiently(const GbFileTarget *target, GbArena *arena,
                             const GbWriteRequest *request, GbError *error)
{
    int64_t deadline = target->waits_for_ever ? INT64_MAX : clock_monotonic() + PATIENCE;
    GbBytes reply;
    while (!writer_commit(target->writer, arena, request, &reply, error)) {
        if (error->kind != GB_ERROR_UNAVAILABLE || clock_monotonic() > deadline ||
            shutdown_requested())
            return false;
        clock_sleep(RETRY_INTERVAL);
    }
    return true;
}

static bool commit_with_position(GbFileWriter *writer, const GbLoadedChunk *chunk,
                                 GbWriteRequest request, GbError *error)
{
    Move move = {
        writer, chunk->arena, {chunk->end.length, chunk->end.hash, 0, writer->encoding}, 0};
    move.target.stamp = (int64_t)(hash64(bytes_of(request.idempotency_key)) | 1);
    request.idempotency_key = NULL;
    request.move_position = move_position;
    request.position_context = &move;

    /* Finding our own stamp shows that a commit whose reply was lost did happen. */
    if (commit_patiently(writer->target, chunk->arena, &request, error) ||
        move.found_stamp == move.target.stamp) {
        writer->position = move.target;
        return true;
    }

    if (error->kind != GB_ERROR_CONFLICT)
        return false;
    error_set(error, GB_ERROR_CONFLICT, "another process is loading this file into \"%s\"",
              request.dataset);
    return error_hint(error, "Nothing was stored twice. Let that one finish.");
}

bool file_writer_commit(GbFileWriter *writer, const GbLoadedChunk *chunk, GbError *error)
{
    /* The key, or a stamp made of it, makes it safe to repeat a commit whose outcome is unknown. */
    GbWriteRequest request = {
        .tenant_id = writer->target->tenant_id,
        .dataset = writer->target->dataset,
        .ingest_time = chunk->ingest_time,
        .batches = chunk->batches.items,
        .batch_count = chunk->batches.count,
        .columns = writer->columns,
        .idempotency_key = random_secret(chunk->arena, KEY_BYTES),
        .make_reply = keep_warnings,
        .reply_context = &writer->warnings,
    };

    bool was_stored = writer->path
                          ? commit_with_position(writer, chunk, request, error)
                          : commit_patiently(writer->target, chunk->arena, &request, error);
    arena_destroy(chunk->arena);
    return was_stored;
}
