/* JSON events and their framing. The first byte picks the options. */
#include "fuzz.h"
#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const GbWrapping wrappings[] = {{.is_guessed = true}, {0}, {.key = "a.b"}};

    GbCursor input = cursor_over((GbBytes){(const char *)data, size});
    uint8_t choice = cursor_u8(&input);
    size_t wrapping = choice % (COUNT_OF(wrappings) + 1);
    bool is_by_line = wrapping == COUNT_OF(wrappings);

    fuzz_read(is_by_line ? &ndjson_format : &json_format, &(GbParseOptions){.limits = FUZZ_LIMITS},
              wrappings[is_by_line ? 0 : wrapping], cursor_take(&input, input.left),
              1 + (choice / 4) + (size / 64));
    return 0;
}
