#include "ingest/files/file.h"

#include <strings.h>

#include "ingest/formats/otlp/file.h"
#include "ingest/formats/otlp/mapping.h"
#include "ingest/formats/parquet.h"
#include "ingest/sources/decompress.h"
#include "ingest/sources/encoding.h"
#include "ingest/sources/look_ahead.h"

#define PARQUET "parquet"

static const struct {
    const char *name; /* of the format, and of the extension */
    char separator;
} tables[] = {
    {"csv", ','},
    {"tsv", '\t'},
};

static bool is_named(const char *given, const char *name)
{
    return given && strcasecmp(given, name) == 0;
}

/* 0 if the format is no table. */
static char separator_of_format(const char *format)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (is_named(format, tables[i].name))
            return tables[i].separator;
    }
    return 0;
}

/* Looks past the endings that compression and rotation add, as in sales.csv.2.gz. */
static char separator_of_path(GbArena *arena, const char *path)
{
    char *name = arena_strdup(arena, basename(path));
    for (char *dot; (dot = strrchr(name, '.')); *dot = '\0') {
        const char *ending = dot + 1;
        if (!is_named(ending, "gz") && !is_named(ending, "zst") &&
            strspn(ending, "0123456789") == 0)
            return separator_of_format(ending);
    }
    return 0;
}

static GbDecimalMark decimal_mark_named(const char *name)
{
    if (is_named(name, "point") || is_named(name, "."))
        return GB_MARK_POINT;
    return is_named(name, "comma") || is_named(name, ",") ? GB_MARK_COMMA : GB_MARK_UNKNOWN;
}

bool file_hints_check(const GbFileHints *hints, GbError *error)
{
    if (hints->decimal_mark && !decimal_mark_named(hints->decimal_mark)) {
        error_set(error, GB_ERROR_USAGE, "the decimal mark \"%s\" is not known",
                  hints->decimal_mark);
        return error_hint(error, "Use point or comma.");
    }

    return separator_of_format(hints->format) || is_named(hints->format, PARQUET) ||
           is_named(hints->format, otlp_frame_format.name) ||
           input_format_find(hints->format, error) ||
           error_hint(error, "%s Files may also be csv, tsv, parquet or otlp.", error->hint);
}

/* A writer that keeps its offset when its file is truncated leaves a hole at the start. */
static bool pass_hole(GbArena *arena, GbSource *source, GbError *error)
{
    if (!source_peek(arena, source, error))
        return false;

    bool is_in_hole = bytes_start_with(source->pending, (GbBytes){"\0\0\0\0", 4});
    while (is_in_hole && !source_is_finished(source)) {
        if (!source_fill(source, error))
            return false;

        size_t length = 0;
        while (length < source->pending.length && source->pending.data[length] == '\0')
            length++;
        is_in_hole = length == source->pending.length;
        source_take(source, length);
    }
    return true;
}

static void decode_otlp(GbInputFile *file)
{
    const char *format = file->hints->format;
    if (format && !is_named(format, otlp_frame_format.name))
        return;

    GbOtlpSignal signal = GB_OTLP_LOGS;
    file->source = source_look_ahead(file->arena, file->source, GB_OTLP_SIGNATURE_BYTES, 0);
    file->is_otlp = otlp_file_recognize(file->source->pending, &signal) || format;
    if (file->is_otlp) {
        file->source = otlp_file_source(file->arena, file->source, &file->options.parsing.limits);
        file->columns = otlp_columns(signal);
    }
}

bool input_file_decode(GbInputFile *file, int descriptor, GbError *error)
{
    GbArena *arena = file->arena;
    if (!pass_hole(arena, file->source, error) ||
        !decompress_source(arena, &file->source, NULL, error) ||
        !source_peek(arena, file->source, error))
        return false;

    const char *format = file->hints->format;
    file->is_parquet = is_named(format, PARQUET) || parquet_has_signature(file->source->pending);
    if (!file->is_parquet) {
        if (!encoding_decode_source(arena, &file->source, file->hints->encoding, error))
            return false;
        decode_otlp(file);
        return true;
    }

    bool is_compressed = file->source->beneath;
    return parquet_decode_source(arena, &file->source, is_compressed ? -1 : descriptor,
                                 &file->options.parsing.limits, error);
}

bool input_file_choose_format(GbInputFile *file, GbError *error)
{
    if (file->is_otlp) {
        file->options.format = &otlp_frame_format;
        return true;
    }

    const char *format = file->is_parquet ? ndjson_format.name : file->hints->format;
    char separator = separator_of_format(format);
    if (!format)
        separator = separator_of_path(file->arena, file->name);

    if (separator || !format) {
        /* A table that is still being written is judged once it has a header and a row. */
        file->source =
            source_look_ahead(file->arena, file->source, GB_CSV_SAMPLE_BYTES, separator ? 2 : 0);
        GbCsvSample sample = {
            .text = file->source->pending,
            .is_whole = file->source->has_ended,
            .separator = (char)(separator ? separator : ','),
            .mark = decimal_mark_named(file->hints->decimal_mark),
        };
        if (separator || csv_layout_is_plain(sample)) {
            file->reader = csv_reader_open(file->arena, error);
            if (file->reader)
                file->table = csv_open(file->arena, file->reader, sample, &file->options,
                                       &file->notes, error);
            return file->table;
        }
    }

    file->options.format =
        format ? input_format_find(format, error)
               : input_format_detect(file->arena, file->source, &file->options.parsing, error);
    return file->options.format;
}

void input_file_close(GbInputFile *file)
{
    csv_reader_close(file->reader);
    source_close(file->source);
}
