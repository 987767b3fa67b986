#include "common/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unicode/utf8.h>

static const struct {
    const char *sqlstate;
    int http_status;
    int exit_code;
} meanings[GB_ERROR_KIND_COUNT] = {
    [GB_OK] = {"00000", 200, 0},
    [GB_ERROR_INVALID] = {"22023", 400, 1},
    [GB_ERROR_USAGE] = {"22023", 400, 2},
    [GB_ERROR_LIMIT] = {"54000", 413, 1},
    [GB_ERROR_UNAUTHORIZED] = {"28000", 401, 1},
    [GB_ERROR_FORBIDDEN] = {"42501", 403, 1},
    [GB_ERROR_NOT_FOUND] = {"42704", 404, 1},
    [GB_ERROR_CONFLICT] = {"23000", 422, 1},
    [GB_ERROR_UNAVAILABLE] = {"58000", 503, 1},
    [GB_ERROR_BUSY] = {"53000", 503, 1},
    [GB_ERROR_QUOTA] = {"53400", 403, 1},
    [GB_ERROR_IO] = {"58030", 503, 1},
    [GB_ERROR_CORRUPT] = {"XX001", 500, 1},
    [GB_ERROR_UNSUPPORTED] = {"0A000", 400, 1},
    [GB_ERROR_CANCELED] = {"57014", 503, 1},
    [GB_ERROR_OUT_OF_MEMORY] = {"53200", 503, 1},
    [GB_ERROR_DIVISION_BY_ZERO] = {"22012", 400, 1},
    [GB_ERROR_OUT_OF_RANGE] = {"22003", 400, 1},
    [GB_ERROR_TIME_OUT_OF_RANGE] = {"22008", 400, 1},
    [GB_ERROR_BAD_CAST] = {"22P02", 400, 1},
    [GB_ERROR_INTERNAL] = {"XX000", 500, 1},
};

/* Formats through a copy, as arguments may point into `out`, and never cuts a character in two. */
__attribute__((format(printf, 3, 0))) static void format_into(char *out, size_t size,
                                                              const char *format, va_list arguments)
{
    char text[sizeof(GbError)];
    int length = vsnprintf(text, sizeof(text), format, arguments);
    if (length >= (int)size) {
        length = (int)size - 1;
        while (length > 0 && U8_IS_TRAIL(text[length]))
            length--;
    }

    memcpy(out, text, (size_t)length);
    out[length] = '\0';
}

__attribute__((format(printf, 2, 3))) static void set_message(GbError *error, const char *format,
                                                              ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_into(error->message, sizeof(error->message), format, arguments);
    va_end(arguments);
}

void error_fill(GbError *error, GbErrorKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_into(error->message, sizeof(error->message), format, arguments);
    va_end(arguments);

    error->kind = kind;
    error->hint[0] = '\0';
}

void error_fill_from_errno(GbError *error, const char *format, ...)
{
    char cause_text[128];
    const char *cause = strerror_r(errno, cause_text, sizeof(cause_text));

    va_list arguments;
    va_start(arguments, format);
    format_into(error->message, sizeof(error->message), format, arguments);
    va_end(arguments);

    error_fill(error, GB_ERROR_IO, "%s: %s", error->message, cause);
}

void error_prefix(GbError *error, const char *format, ...)
{
    char context[sizeof(error->message)];
    va_list arguments;
    va_start(arguments, format);
    format_into(context, sizeof(context), format, arguments);
    va_end(arguments);

    set_message(error, "%s: %s", context, error->message);
}

void error_fill_hint(GbError *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_into(error->hint, sizeof(error->hint), format, arguments);
    va_end(arguments);
}

const char *error_sqlstate(const GbError *error)
{
    return meanings[error->kind].sqlstate;
}

int error_http_status(const GbError *error)
{
    return meanings[error->kind].http_status;
}

int error_exit_code(const GbError *error)
{
    return meanings[error->kind].exit_code;
}
