#include "ingest/sources/encoding.h"

#include <unicode/ucnv.h>

enum {
    PIVOT_SIZE = 1024,
};

typedef struct {
    GbSource source;
    UConverter *from;
    UConverter *to;
    UChar pivot[PIVOT_SIZE];
    UChar *pivot_start;
    UChar *pivot_end;
    char buffer[GB_SOURCE_BUFFER_SIZE];
} Decoder;

static bool refill(GbSource *source, GbError *error)
{
    Decoder *self = (Decoder *)source;
    GbSource *input = source->beneath;
    if (!source_fill(input, error))
        return false;

    const char *start = input->pending.length ? input->pending.data : "";
    const char *in = start;
    char *out = self->buffer;
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(self->to, self->from, &out, out + sizeof(self->buffer), &in,
                   in + input->pending.length, self->pivot, &self->pivot_start, &self->pivot_end,
                   self->pivot + PIVOT_SIZE, false, (UBool)input->has_ended, &status);
    if (U_FAILURE(status) && status != U_BUFFER_OVERFLOW_ERROR)
        return error_set(error, GB_ERROR_INVALID, "cannot convert the text to UTF-8 (%s)",
                         u_errorName(status));

    source_take(input, (size_t)(in - start));
    source->pending = (GbBytes){self->buffer, (size_t)(out - self->buffer)};
    source->has_ended = input->has_ended && status != U_BUFFER_OVERFLOW_ERROR;
    return true;
}

static void release(GbSource *source)
{
    ucnv_close(((Decoder *)source)->from);
    ucnv_close(((Decoder *)source)->to);
}

bool encoding_decode_source(GbArena *arena, GbSource **source, const char *encoding, GbError *error)
{
    if (!source_peek(arena, *source, error))
        return false;

    GbBytes start = (*source)->pending;
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark_length = 0;
    const char *marked = ucnv_detectUnicodeSignature(start.length ? start.data : "",
                                                     (int32_t)GB_MIN(start.length, INT32_MAX),
                                                     &mark_length, &status);
    source_take(*source, (size_t)mark_length);

    /* UTF-8 is left to the parser, which warns of each event that it has to mend. */
    encoding = marked ? marked : encoding;
    if (!encoding || ucnv_compareNames(encoding, "UTF-8") == 0)
        return true;

    Decoder *self = ARENA_NEW(arena, Decoder);
    self->source = (GbSource){.refill = refill, .release = release, .beneath = *source};
    self->from = ucnv_open(encoding, &status);
    self->to = ucnv_open("UTF-8", &status);
    self->pivot_start = self->pivot;
    self->pivot_end = self->pivot;
    *source = &self->source;

    if (U_SUCCESS(status))
        return true;
    error_set(error, GB_ERROR_INVALID, "the encoding \"%s\" is not known", encoding);
    return error_hint(error, "Use a name such as UTF-16LE, windows-1252 or Shift_JIS.");
}
