#include "common/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "common/clock.h"
#include "common/json_text.h"

static const char *role_name = "gobble";

void log_set_role(const char *role)
{
    role_name = role;
}

static void start_line(GbBuffer *line)
{
    int64_t now = clock_now();
    time_t seconds = now / GB_SECOND;
    struct tm parts;
    char text[32];
    strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    buffer_printf(line, "{\"timestamp\":\"%s.%06dZ\"", text, (int)(now % GB_SECOND));
}

static void add_field(GbBuffer *line, const char *name, const char *value)
{
    if (value[0] == '\0')
        return;
    buffer_printf(line, ",\"%s\":", name);
    json_append_string(line, bytes_of(value));
}

__attribute__((format(printf, 3, 0))) static void
write_line(const char *severity, const GbError *error, const char *format, va_list arguments)
{
    char message[1024];
    vsnprintf(message, sizeof(message), format, arguments);

    GbBuffer line = {.arena = arena_create()};
    start_line(&line);
    add_field(&line, "severity", severity);
    add_field(&line, "role", role_name);
    add_field(&line, "message", message);
    if (error) {
        add_field(&line, "error", error->message);
        add_field(&line, "hint", error->hint);
    }
    buffer_append_string(&line, "}\n");

    fwrite(line.data, 1, line.length, stderr);
    arena_destroy(line.arena);
}

void log_info(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line("INFO", NULL, format, arguments);
    va_end(arguments);
}

void log_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line("WARN", NULL, format, arguments);
    va_end(arguments);
}

void log_failure(const GbError *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line("ERROR", error, format, arguments);
    va_end(arguments);
}
