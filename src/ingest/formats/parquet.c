#include "ingest/formats/parquet.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/disk.h"
#include "executor/duckdb/parquet_reader.h"

#define SIGNATURE "PAR1"

typedef struct {
    GbSource source;
    int copy; /* or -1 */
    GbParquetReader *reader;
    GbArena *arena; /* its own, as any thread may refill */
    GbBuffer lines;
} ParquetSource;

/* A line of text may start with those letters too. */
bool parquet_has_signature(GbBytes start)
{
    size_t length = strlen(SIGNATURE);
    if (!bytes_start_with(start, bytes_of(SIGNATURE)))
        return false;
    return start.length == length ||
           !(isprint((uint8_t)start.data[length]) || isspace((uint8_t)start.data[length]));
}

static bool refill(GbSource *source, GbError *error)
{
    ParquetSource *self = (ParquetSource *)source;
    self->lines.length = 0;
    if (!parquet_reader_next(self->reader, &self->lines, error))
        return false;

    source->pending = buffer_bytes(&self->lines);
    source->has_ended = self->lines.length == 0;
    return true;
}

static double measure(const GbSource *source)
{
    return parquet_reader_fraction(((const ParquetSource *)source)->reader);
}

static void release(GbSource *source)
{
    ParquetSource *self = (ParquetSource *)source;
    parquet_reader_close(self->reader);
    arena_destroy(self->arena);
    if (self->copy >= 0)
        close(self->copy);
}

static bool make_copy(ParquetSource *self, GbError *error)
{
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    char *path = arena_printf(self->arena, "%s/gobble-XXXXXX", folder);
    self->copy = mkostemp(path, O_CLOEXEC);
    if (self->copy < 0 || unlink(path) != 0)
        return error_from_errno(error, "cannot make a temporary file in %s", folder);

    GbSource *input = self->source.beneath;
    for (uint64_t offset = 0; !source_is_finished(input);) {
        if (!source_fill(input, error))
            return false;

        GbBytes bytes = source_take(input, SIZE_MAX);
        if (!disk_write_at(self->copy, bytes, offset))
            return error_from_errno(error, "cannot write a temporary file in %s", folder);
        offset += bytes.length;
    }
    return true;
}

bool parquet_decode_source(GbArena *arena, GbSource **source, int descriptor,
                           const GbLimits *limits, GbError *error)
{
    ParquetSource *self = ARENA_NEW(arena, ParquetSource);
    self->source =
        (GbSource){.refill = refill, .measure = measure, .release = release, .beneath = *source};
    self->copy = -1;
    self->arena = arena_create();
    self->lines.arena = self->arena;
    *source = &self->source;

    if (descriptor < 0 && !make_copy(self, error))
        return false;
    self->reader =
        parquet_reader_open(self->arena, descriptor < 0 ? self->copy : descriptor, limits, error);
    return self->reader;
}
