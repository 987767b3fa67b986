#include "instance/settings.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "catalog/login.h"
#include "common/address.h"
#include "common/clock.h"
#include "common/plain_text.h"
#include "common/quantity.h"
#include "instance/files.h"

enum {
    FOR_ROLES = GB_FOR_GATEWAY | GB_FOR_KEEPER | GB_FOR_WORKER,
    FOR_GATEWAY = GB_FOR_UP | GB_FOR_GATEWAY,
    FOR_PARSERS = FOR_GATEWAY | GB_FOR_INGEST,
    FOR_WORKER = GB_FOR_UP | GB_FOR_WORKER,
};

const GbSettingInfo setting_table[GB_SETTING_COUNT] = {
    [GB_SETTING_HTTP] = {"http", "HOST:PORT", GB_SETTING_KIND_ADDRESS, FOR_GATEWAY,
                         "127.0.0.1:7480", .help = "Where HTTP is served; port 0 picks one"},
    [GB_SETTING_GRPC] = {"grpc", "HOST:PORT", GB_SETTING_KIND_ADDRESS, FOR_GATEWAY,
                         .help = "Where OTLP/gRPC is served (default: 127.0.0.1:4317 if free)"},
    [GB_SETTING_TLS_CERTIFICATE] = {"tls-certificate", "FILE", GB_SETTING_KIND_LOCATION,
                                    FOR_GATEWAY,
                                    .help = "Serve HTTP and gRPC under TLS, with this PEM chain"},
    [GB_SETTING_TLS_KEY] = {"tls-key", "FILE", GB_SETTING_KIND_LOCATION, FOR_GATEWAY,
                            .help = "The certificate's private key, in PEM"},
    [GB_SETTING_PG_PORT] = {"pg-port", "N", GB_SETTING_KIND_PORT, GB_FOR_UP, "7432",
                            .maximum = UINT16_MAX,
                            .help = "The private PostgreSQL's port; 0 picks one"},
    [GB_SETTING_PG_LISTEN] = {"pg-listen", "HOST", GB_SETTING_KIND_HOST, GB_FOR_UP, "127.0.0.1",
                              .help = "Where the private PostgreSQL listens"},
    [GB_SETTING_POSTGRES] = {"postgres", "URL", GB_SETTING_KIND_LOGIN, GB_FOR_UP,
                             .help = "Use this PostgreSQL, as a superuser, not a private one"},
    [GB_SETTING_CATALOG] = {"catalog", "URL", GB_SETTING_KIND_LOGIN, FOR_ROLES,
                            .help = "The role's PostgreSQL login (default: the instance's)"},
    [GB_SETTING_STORE] = {"store", "URL", GB_SETTING_KIND_LOCATION,
                          GB_FOR_UP | GB_FOR_KEEPER | GB_FOR_WORKER,
                          .help = "A folder or s3://BUCKET/PREFIX (default: DIR/store)"},
    [GB_SETTING_MAX_REQUEST_SIZE] = {"max-request-size", "SIZE", GB_SETTING_KIND_SIZE, FOR_GATEWAY,
                                     .minimum = GB_KIB, .maximum = 512 * GB_MIB,
                                     .help = "A request, decompressed (default: 64MiB)"},
    [GB_SETTING_MAX_EVENT_SIZE] = {"max-event-size", "SIZE", GB_SETTING_KIND_SIZE, FOR_PARSERS,
                                   .minimum = 2, .maximum = 128 * GB_MIB,
                                   .help = "One event (default: 8MiB)"},
    [GB_SETTING_MAX_NESTING] = {"max-nesting", "N", GB_SETTING_KIND_COUNT, FOR_PARSERS,
                                .minimum = 1, .maximum = 1000,
                                .help = "Objects and arrays inside one another (default: 128)"},
    [GB_SETTING_GATEWAY_MEMORY] = {"gateway-memory", "SIZE", GB_SETTING_KIND_SIZE, FOR_GATEWAY,
                                   "1GiB", .minimum = GB_MIB,
                                   .help = "For all the requests under way"},
    [GB_SETTING_IDLE_TIMEOUT] = {"idle-timeout", "DURATION", GB_SETTING_KIND_DURATION, FOR_GATEWAY,
                                 "60s", .minimum = GB_SECOND, .maximum = GB_DAY,
                                 .help = "How long a silent client is kept"},
    [GB_SETTING_LISTEN] = {"listen", "HOST:PORT", GB_SETTING_KIND_ADDRESS, GB_FOR_WORKER,
                           "127.0.0.1:0", .help = "Where it listens; TLS off loopback"},
    [GB_SETTING_ADVERTISE] = {"advertise", "HOST:PORT", GB_SETTING_KIND_ADDRESS, GB_FOR_WORKER,
                              .help = "Where PostgreSQL reaches it, if that differs"},
    [GB_SETTING_DRAIN_TIMEOUT] = {"drain-timeout", "DURATION", GB_SETTING_KIND_DURATION,
                                  GB_FOR_WORKER, "15s", .maximum = GB_DAY,
                                  .help = "How long its tasks may run on after SIGTERM"},
    [GB_SETTING_CACHE] = {"cache", "FOLDER", GB_SETTING_KIND_LOCATION, FOR_WORKER,
                          .help = "The worker's range cache (default: DIR/cache)"},
    [GB_SETTING_CACHE_SIZE] = {"cache-size", "SIZE", GB_SETTING_KIND_SIZE, FOR_WORKER, "10GiB",
                               .minimum = GB_MIB, .help = "The range cache's size on disk"},
    [GB_SETTING_WORKER_MEMORY] = {"worker-memory", "SIZE", GB_SETTING_KIND_SIZE, FOR_WORKER,
                                  "1.5GiB", .minimum = 64 * GB_MIB,
                                  .help = "For the worker's queries and caches"},
    [GB_SETTING_WORKER_THREADS] = {"worker-threads", "N", GB_SETTING_KIND_COUNT, FOR_WORKER,
                                   .minimum = 1, .maximum = 1024,
                                   .help = "Threads that run queries (default: one a core)"},
};

static bool parse_number(GbSettingKind kind, const char *text, uint64_t *number, GbError *error)
{
    if (kind == GB_SETTING_KIND_SIZE)
        return quantity_parse_size(text, number, error);
    if (kind != GB_SETTING_KIND_DURATION)
        return quantity_parse_count(text, number, error);

    int64_t duration = 0;
    bool parsed = quantity_parse_duration(text, &duration, error);
    *number = (uint64_t)duration;
    return parsed;
}

static const char *format_number(GbArena *arena, GbSettingKind kind, uint64_t number)
{
    if (kind == GB_SETTING_KIND_SIZE)
        return quantity_format_size(arena, number);
    if (kind == GB_SETTING_KIND_DURATION)
        return arena_printf(arena, "%" PRIu64 "s", number / GB_SECOND);
    return arena_printf(arena, "%" PRIu64, number);
}

static bool check(GbArena *arena, const GbSettingInfo *info, const char *text, GbError *error)
{
    if (strchr(text, '\n'))
        return error_set(error, GB_ERROR_USAGE, "it holds a line break");
    if (info->kind == GB_SETTING_KIND_LOGIN)
        return login_check(text, error);
    if (info->kind == GB_SETTING_KIND_LOCATION || info->kind == GB_SETTING_KIND_HOST)
        return true;

    GbAddress address;
    if (info->kind == GB_SETTING_KIND_ADDRESS)
        return address_parse(arena, text, &address, error);

    uint64_t number;
    if (!parse_number(info->kind, text, &number, error))
        return false;
    if (number < info->minimum) {
        return error_set(error, GB_ERROR_USAGE, "%s is below the minimum of %s", text,
                         format_number(arena, info->kind, info->minimum));
    }
    if (info->maximum && number > info->maximum) {
        return error_set(error, GB_ERROR_USAGE, "%s is above the maximum of %s", text,
                         format_number(arena, info->kind, info->maximum));
    }
    return true;
}

bool settings_set(GbArena *arena, GbSettings *settings, GbSetting setting, const char *text,
                  GbError *error)
{
    const GbSettingInfo *info = &setting_table[setting];
    if (text[0] == '\0') {
        settings->given[setting] = NULL;
        return true;
    }
    if (!check(arena, info, text, error))
        return false;

    bool is_path = info->kind == GB_SETTING_KIND_LOCATION && !strstr(text, "://");
    settings->given[setting] = is_path ? files_absolute(arena, text) : arena_strdup(arena, text);
    return true;
}

static bool parse_line(GbArena *arena, GbSettings *settings, char *line, GbError *error)
{
    const char *name = plain_text_trim(strsep(&line, "="));
    if (name[0] == '#' || (name[0] == '\0' && !line))
        return true;
    if (!line)
        return error_set(error, GB_ERROR_INVALID, "expected NAME = VALUE");

    for (GbSetting setting = 0; setting < GB_SETTING_COUNT; setting++) {
        if (strcmp(name, setting_table[setting].name) == 0)
            return settings_set(arena, settings, setting, plain_text_trim(line), error);
    }
    return error_set(error, GB_ERROR_INVALID, "there is no setting \"%s\"", name);
}

bool settings_parse(GbArena *arena, GbSettings *settings, const char *file_text, GbError *error)
{
    char *rest = arena_strdup(arena, file_text);
    for (size_t number = 1; rest; number++) {
        if (!parse_line(arena, settings, strsep(&rest, "\n"), error))
            return error_context(error, "line %zu", number);
    }
    return true;
}

const char *setting_variable(GbArena *arena, GbSetting setting)
{
    char *variable = arena_printf(arena, "GOBBLE_%s", setting_table[setting].name);
    for (char *next = variable; *next; next++)
        *next = (char)(*next == '-' ? '_' : toupper((unsigned char)*next));
    return variable;
}

bool settings_read_variables(GbArena *arena, GbSettings *settings, GbError *error)
{
    for (GbSetting setting = 0; setting < GB_SETTING_COUNT; setting++) {
        const char *variable = setting_variable(arena, setting);
        const char *text = getenv(variable);
        if (text && text[0] && !settings_set(arena, settings, setting, text, error))
            return error_context(error, "%s", variable);
    }
    return true;
}

void settings_print(GbBuffer *out, const GbSettings *settings)
{
    for (GbSetting setting = 0; setting < GB_SETTING_COUNT; setting++) {
        if (settings->given[setting] && (setting_table[setting].takers & GB_FOR_UP))
            buffer_printf(out, "%s = %s\n", setting_table[setting].name, settings->given[setting]);
    }
}

const char *settings_text(const GbSettings *settings, GbSetting setting)
{
    return settings->given[setting] ? settings->given[setting] : setting_table[setting].fallback;
}

uint64_t settings_number(const GbSettings *settings, GbSetting setting)
{
    const char *text = settings_text(settings, setting);
    uint64_t number = 0;
    GbError already_checked;
    if (text)
        parse_number(setting_table[setting].kind, text, &number, &already_checked);
    return number;
}

GbLimits settings_limits(const GbSettings *settings)
{
    GbLimits limits = GB_DEFAULT_LIMITS;
    if (settings->given[GB_SETTING_MAX_REQUEST_SIZE])
        limits.request_bytes = settings_number(settings, GB_SETTING_MAX_REQUEST_SIZE);
    if (settings->given[GB_SETTING_MAX_EVENT_SIZE])
        limits.event_bytes = settings_number(settings, GB_SETTING_MAX_EVENT_SIZE);
    if (settings->given[GB_SETTING_MAX_NESTING])
        limits.nesting = settings_number(settings, GB_SETTING_MAX_NESTING);
    return limits;
}
