/*
 * The settings of an instance and its roles. The one called `cache-size` is given as the flag
 * --cache-size, the variable GOBBLE_CACHE_SIZE, or a line `cache-size = 4GiB` in the instance's
 * settings file, in that order of strength.
 */
#pragma once

#include <stdint.h>

#include "common/buffer.h"
#include "common/error.h"
#include "common/limits.h"

typedef enum {
    GB_SETTING_HTTP,
    GB_SETTING_GRPC,
    GB_SETTING_TLS_CERTIFICATE,
    GB_SETTING_TLS_KEY,
    GB_SETTING_PG_PORT,
    GB_SETTING_PG_LISTEN,
    GB_SETTING_POSTGRES,
    GB_SETTING_CATALOG,
    GB_SETTING_STORE,
    GB_SETTING_MAX_REQUEST_SIZE,
    GB_SETTING_MAX_EVENT_SIZE,
    GB_SETTING_MAX_NESTING,
    GB_SETTING_GATEWAY_MEMORY,
    GB_SETTING_IDLE_TIMEOUT,
    GB_SETTING_LISTEN,
    GB_SETTING_ADVERTISE,
    GB_SETTING_DRAIN_TIMEOUT,
    GB_SETTING_CACHE,
    GB_SETTING_CACHE_SIZE,
    GB_SETTING_WORKER_MEMORY,
    GB_SETTING_WORKER_THREADS,
    GB_SETTING_COUNT,
} GbSetting;

/* Who takes a setting as a flag. */
enum {
    GB_FOR_UP = 1,
    GB_FOR_GATEWAY = 2,
    GB_FOR_KEEPER = 4,
    GB_FOR_WORKER = 8,
    GB_FOR_INGEST = 16,
};

typedef enum {
    GB_SETTING_KIND_LOGIN,
    GB_SETTING_KIND_LOCATION, /* a URL, or a path that is made absolute */
    GB_SETTING_KIND_ADDRESS,
    GB_SETTING_KIND_HOST, /* checked by listening on it */
    GB_SETTING_KIND_PORT,
    GB_SETTING_KIND_COUNT,
    GB_SETTING_KIND_SIZE,
    GB_SETTING_KIND_DURATION,
} GbSettingKind;

typedef struct {
    const char *name;
    const char *value_name;
    GbSettingKind kind;
    unsigned takers;
    const char *fallback; /* NULL if the help tells what happens without it */
    uint64_t minimum;
    uint64_t maximum; /* 0 for none */
    const char *help;
} GbSettingInfo;

extern const GbSettingInfo setting_table[GB_SETTING_COUNT];

/* Zeroed, it holds the defaults. Values are checked as they are set, so reading cannot fail. */
typedef struct {
    const char *given[GB_SETTING_COUNT];
} GbSettings;

/* Empty text restores the default. */
bool settings_set(GbArena *arena, GbSettings *settings, GbSetting setting, const char *text,
                  GbError *error);

bool settings_parse(GbArena *arena, GbSettings *settings, const char *file_text, GbError *error);
bool settings_read_variables(GbArena *arena, GbSettings *settings, GbError *error);

/* Writes what `gobble up` takes, as settings_parse reads it. */
void settings_print(GbBuffer *out, const GbSettings *settings);

/* Such as GOBBLE_CACHE_SIZE. */
const char *setting_variable(GbArena *arena, GbSetting setting);

/* NULL if it is not given and has no fallback. */
const char *settings_text(const GbSettings *settings, GbSetting setting);

/* A port, a count, bytes or microseconds; 0 if it is not given and has no fallback. */
uint64_t settings_number(const GbSettings *settings, GbSetting setting);

GbLimits settings_limits(const GbSettings *settings);
