#include "ingest/sources/decompress.h"

#include <strings.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

typedef struct Decompressor Decompressor;

typedef struct {
    const char *name;
    const char *signature;
    size_t best_ratio;
    bool (*start)(Decompressor *self);
    /* Turns some of the input into the source's pending bytes. Gives NULL, or what is wrong. */
    const char *(*step)(Decompressor *self, GbSource *input);
    void (*release)(GbSource *source);
} Compression;

struct Decompressor {
    GbSource source;
    const Compression *compression;
    bool is_between_members;
    union {
        z_stream gzip;
        ZSTD_DStream *zstd;
    };
    char buffer[GB_SOURCE_BUFFER_SIZE];
};

static bool start_gzip(Decompressor *self)
{
    /* Adding 16 asks for gzip's header rather than zlib's. */
    return inflateInit2(&self->gzip, MAX_WBITS + 16) == Z_OK;
}

static const char *step_gzip(Decompressor *self, GbSource *input)
{
    z_stream *stream = &self->gzip;
    uInt offered = (uInt)GB_MIN(input->pending.length, GB_SOURCE_BUFFER_SIZE);
    stream->next_in = (const Bytef *)input->pending.data;
    stream->avail_in = offered;
    stream->next_out = (Bytef *)self->buffer;
    stream->avail_out = sizeof(self->buffer);

    int status = inflate(stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_BUF_ERROR && status != Z_STREAM_END)
        return stream->msg ? stream->msg : zError(status);

    source_take(input, offered - stream->avail_in);
    self->source.pending = (GbBytes){self->buffer, sizeof(self->buffer) - stream->avail_out};
    self->is_between_members = status == Z_STREAM_END;
    if (self->is_between_members)
        inflateReset(stream);
    return NULL;
}

static void release_gzip(GbSource *source)
{
    inflateEnd(&((Decompressor *)source)->gzip);
}

static bool start_zstd(Decompressor *self)
{
    self->zstd = ZSTD_createDStream();
    return self->zstd;
}

static const char *step_zstd(Decompressor *self, GbSource *input)
{
    ZSTD_inBuffer in = {input->pending.data, input->pending.length, 0};
    ZSTD_outBuffer out = {self->buffer, sizeof(self->buffer), 0};
    size_t status = ZSTD_decompressStream(self->zstd, &out, &in);
    if (ZSTD_isError(status))
        return ZSTD_getErrorName(status);

    source_take(input, in.pos);
    self->source.pending = (GbBytes){self->buffer, out.pos};
    self->is_between_members = status == 0;
    return NULL;
}

static void release_zstd(GbSource *source)
{
    ZSTD_freeDStream(((Decompressor *)source)->zstd);
}

static const Compression compressions[] = {
    {"gzip", "\x1f\x8b", 1032, start_gzip, step_gzip, release_gzip},
    {"zstd", "\x28\xb5\x2f\xfd", 32768, start_zstd, step_zstd, release_zstd},
    /* pzstd starts with a frame that is to be skipped. */
    {"zstd", "\x50\x2a\x4d\x18", 32768, start_zstd, step_zstd, release_zstd},
};

static const Compression *find_compression(GbBytes start)
{
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        if (bytes_start_with(start, bytes_of(compressions[i].signature)))
            return &compressions[i];
    }
    return NULL;
}

size_t decompress_bound(GbBytes body)
{
    const Compression *compression = find_compression(body);
    return body.length * (compression ? compression->best_ratio : 1);
}

static bool refill(GbSource *source, GbError *error)
{
    Decompressor *self = (Decompressor *)source;
    GbSource *input = source->beneath;
    const char *name = self->compression->name;
    if (!source_fill(input, error))
        return false;

    bool has_input = input->pending.length > 0;
    if (!has_input && self->is_between_members) {
        source->has_ended = input->has_ended;
        return true;
    }

    const char *fault = self->compression->step(self, input);
    if (fault)
        return error_set(error, GB_ERROR_INVALID, "the %s data is damaged (%s)", name, fault);
    if (!has_input && input->has_ended && source->pending.length == 0 && !self->is_between_members)
        return error_set(error, GB_ERROR_INVALID, "the %s data is truncated: its end is cut off",
                         name);
    return true;
}

static bool refuse_expected(const char *expected, GbError *error)
{
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        if (strcasecmp(expected, compressions[i].name) == 0)
            return error_set(error, GB_ERROR_INVALID, "the input is said to be %s, but is not",
                             compressions[i].name);
    }

    error_set(error, GB_ERROR_INVALID, "the compression \"%s\" is not supported", expected);
    return error_hint(error, "Use gzip, zstd or none.");
}

/* Read as text, these would give a screenful of rejected lines and no cause. */
static bool check_is_plain(GbBytes start, GbError *error)
{
    static const char *const others[][2] = {
        {"bzip2", "BZh9"},
        {"xz", "\3757zX"},
        {"zip", "PK\3\4"},
        {"lz4", "\4\"M\30"},
    };

    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (bytes_start_with(start, bytes_of(others[i][1]))) {
            error_set(error, GB_ERROR_INVALID, "the input is compressed with %s", others[i][0]);
            return error_hint(error, "Unpack it first, or use gzip or zstd.");
        }
    }
    return true;
}

bool decompress_source(GbArena *arena, GbSource **source, const char *expected, GbError *error)
{
    if (!source_peek(arena, *source, error))
        return false;

    const Compression *compression = find_compression((*source)->pending);
    if (expected && (!compression || strcasecmp(expected, compression->name) != 0))
        return refuse_expected(expected, error);
    if (!compression)
        return check_is_plain((*source)->pending, error);

    Decompressor *self = ARENA_NEW(arena, Decompressor);
    self->source =
        (GbSource){.refill = refill, .release = compression->release, .beneath = *source};
    self->compression = compression;
    if (!compression->start(self))
        arena_exhausted(sizeof(Decompressor));

    *source = &self->source;
    return true;
}

bool decompress_bytes(GbArena *arena, GbBytes *bytes, const char *expected, size_t limit,
                      GbError *error)
{
    GbSource *source = source_from_bytes(arena, *bytes);
    if (!decompress_source(arena, &source, expected, error))
        return false;
    if (!source->beneath)
        return true;

    GbBuffer plain = {.arena = arena};
    bool was_read = source_read_all(source, limit, &plain, error);
    source_close(source);
    *bytes = buffer_bytes(&plain);
    return was_read;
}
