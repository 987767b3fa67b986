/* Times, plain-text logs, logfmt and telling formats apart. The first byte picks the options. */
#include "event/timestamp.h"
#include "fuzz.h"
#include "reading.h"

static void read_time(GbArena *arena, GbBytes text, const char *format)
{
    GbValue value = value_of_text(GB_VALUE_STRING, text);
    int64_t time = 0;
    int64_t style = 0;
    if (timestamp_read(value, &(GbTimeRules){.format = format}, &time) != GB_TIME_READ)
        return;

    FUZZ_CHECK(timestamp_is_in_range(time));
    if (timestamp_style(value, time, &style))
        fuzz_check_equal(value_text(timestamp_spell(arena, time, style)), text);
}

/* Over HTTP the format comes from outside too. It is the first line, and the time the second. */
static void read_time_by_format(GbArena *arena, GbBytes text)
{
    GbCursor lines = cursor_over(text);
    const char *format = arena_copy(arena, line_take(&lines)).data;
    read_time(arena, line_take(&lines), format);
}

static void detect(GbArena *arena, GbBytes text, const GbParseOptions *options)
{
    GbError error;
    GbSource *source = source_from_bytes(arena, text);
    input_format_detect(arena, source, options, &error);
    fuzz_check_equal(source->pending, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    GbArena *arena = arena_create();
    GbCursor input = cursor_over((GbBytes){(const char *)data, size});
    uint8_t choice = cursor_u8(&input);
    GbBytes text = cursor_take(&input, input.left);
    GbParseOptions options = {
        .limits = FUZZ_LIMITS,
        .time_format = choice & 2 ? "%y/%m/%d %H:%M:%S.%f" : NULL,
        .time_zone = choice & 4 ? "America/New_York" : NULL,
    };

    read_time(arena, text, NULL);
    read_time_by_format(arena, text);
    detect(arena, text, &options);
    fuzz_read(choice & 1 ? &logfmt_format : &text_format, &options, (GbWrapping){0}, text,
              1 + (choice / 8) + (size / 64));
    arena_destroy(arena);
    return 0;
}
